"""Read a run's photos through its extractors, with progress, for as long as the run allows."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
import pandas as pd

from core.networks.own import Extractor
from core.recognition import features
from core.training import estimate
from core.training.session import Session

TRUSTED_AFTER = 40  # photos, after which the measured pace counts for more than the expected one


class Reader:
    def __init__(
        self,
        session: Session,
        extractors: Sequence[Extractor],
        more_ids: Sequence[str] = (),
        keeper: features.TokenKeeper | None = None,
    ) -> None:
        self.session, self.extractors, self.keeper = session, extractors, keeper
        ids = [*session.dataset.examples["id"], *more_ids]
        unread = [features.unread(ids, extractor) for extractor in extractors]
        if keeper:
            unread[extractors.index(keeper.network)] |= keeper.wanted
        self.unread = set().union(*unread)
        costs = [extractor.seconds_per_photo for extractor in extractors]
        self.reference = sum(len(u) * cost for u, cost in zip(unread, costs, strict=True)) / max(len(self.unread), 1)
        self.expected = self.reference * estimate.pace(session.settings.recipe)
        self.seconds, self.count = 0.0, 0
        self.seconds_after = 1.0  # that the run will take once everything is read
        self.gone: set[int] = set()

    @property
    def seconds_left(self) -> float:
        each = (self.seconds + TRUSTED_AFTER * self.expected) / (self.count + TRUSTED_AFTER)
        return self.seconds_after + len(self.unread) * each

    @property
    def pace(self) -> float | None:
        return self.seconds / self.count / self.reference if self.count > 3 * TRUSTED_AFTER else None

    def read(self, examples: pd.DataFrame, message: str, give_up: Callable[[], bool]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that were read, in the order asked for, and their features. Cached ones are never given up on."""
        found: dict[int, np.ndarray] = {}
        last, ids = time.monotonic(), examples["id"].to_dict()
        with closing(features.read(examples, self.extractors, self.keeper)) as stream:
            for row, vector in stream:
                if vector is None:
                    self.gone.add(row)
                else:
                    found[row] = vector
                if ids[row] in self.unread:
                    self.unread.remove(ids[row])
                    self.seconds, self.count, last = (
                        self.seconds + time.monotonic() - last,
                        self.count + 1,
                        time.monotonic(),
                    )
                    self.session.progress(message, self.seconds_left)
                    if give_up():
                        break
        rows = np.array([row for row in examples.index if row in found], int)
        return rows, np.stack([found[row] for row in rows]) if found else np.empty((0, 0), np.float16)
