"""Read a run's photos through its extractors, with progress, for as long as the run allows."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
import pandas as pd

from core.networks.own import Extractor
from core.networks.published import EFFICIENTNET, Network
from core.recognition import features
from core.training import estimate
from core.training.session import Session

TRUSTED_AFTER = 40  # photos, after which the measured pace counts for more than the expected one


class Reader:
    def __init__(self, session: Session, extractors: Sequence[Extractor]) -> None:
        self.session, self.extractors = session, extractors
        self.ids = session.dataset.examples["id"].tolist()
        unread = [features.unread(self.ids, extractor) for extractor in extractors]
        self.unread = set().union(*unread)
        costs = [(e if isinstance(e, Network) else EFFICIENTNET).seconds_per_photo for e in extractors]
        self.reference = sum(len(u) * cost for u, cost in zip(unread, costs, strict=True)) / max(len(self.unread), 1)
        self.expected = self.reference * estimate.pace(session.settings.recipe)
        self.seconds, self.count = 0.0, 0
        self.gone: set[int] = set()

    @property
    def seconds_left(self) -> float:
        return 1 + len(self.unread) * (self.seconds + TRUSTED_AFTER * self.expected) / (self.count + TRUSTED_AFTER)

    @property
    def pace(self) -> float | None:
        return self.seconds / self.count / self.reference if self.count > 3 * TRUSTED_AFTER else None

    def read(self, examples: pd.DataFrame, message: str, give_up: Callable[[], bool]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that were read, in the order asked for, and their features. Cached ones are never given up on."""
        found: dict[int, np.ndarray] = {}
        last = time.monotonic()
        with closing(features.read(examples, self.extractors)) as stream:
            for row, vector in stream:
                if vector is None:
                    self.gone.add(row)
                else:
                    found[row] = vector
                if self.ids[row] in self.unread:
                    self.unread.remove(self.ids[row])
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
