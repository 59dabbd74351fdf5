"""Read a run's photos through its extractors, with progress, for as long as the run allows."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
import pandas as pd

from ..embeddings import embedder
from ..embeddings.embedding import Columns
from ..embeddings.example import Example, examples_in
from ..networks.own import Extractor
from . import estimate
from .session import Session

TRUSTED_AFTER = 40  # photos, after which the measured pace counts for more than the expected one


class Reader:
    def __init__(
        self,
        session: Session,
        extractors: Sequence[Extractor],
        more: Sequence[Example] = (),
        keeper: embedder.TokenKeeper | None = None,
    ) -> None:
        self.session, self.extractors, self.keeper = session, extractors, keeper
        examples = [*examples_in(session.dataset.examples), *more]
        unread = [embedder.unread(examples, extractor) for extractor in extractors]
        if keeper:
            unread[extractors.index(keeper.network)] |= keeper.wanted
        self.unread = set().union(*unread)
        costs = [extractor.seconds_per_photo for extractor in extractors]
        self.reference = sum(len(u) * cost for u, cost in zip(unread, costs, strict=True)) / max(len(self.unread), 1)
        self.expected = self.reference * estimate.pace(session.settings.recipe)
        self.seconds, self.count = 0.0, 0
        self.seconds_after = 1.0  # that the run will take once everything is read
        self.gone: set[int] = set()
        self.columns: Columns = {}  # of the features, once any have been read

    @property
    def seconds_left(self) -> float:
        each = (self.seconds + TRUSTED_AFTER * self.expected) / (self.count + TRUSTED_AFTER)
        return self.seconds_after + len(self.unread) * each

    @property
    def pace(self) -> float | None:
        return self.seconds / self.count / self.reference if self.count > 3 * TRUSTED_AFTER else None

    def read(self, table: pd.DataFrame, message: str, give_up: Callable[[], bool]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that were read, in the order asked for, and their features. Cached ones are never given up on."""
        found: dict[int, np.ndarray] = {}
        last, asked, examples = time.monotonic(), table.index.tolist(), examples_in(table)
        with closing(embedder.embed_all(examples, self.extractors, self.keeper)) as stream:
            for position, embedding in stream:
                if embedding is None:
                    self.gone.add(asked[position])
                else:
                    found[asked[position]] = embedding.features().astype(np.float16)
                    self.columns = self.columns or embedding.columns
                if examples[position] in self.unread:
                    self.unread.remove(examples[position])
                    self.seconds, self.count, last = (
                        self.seconds + time.monotonic() - last,
                        self.count + 1,
                        time.monotonic(),
                    )
                    self.session.progress(message, self.seconds_left)
                    if give_up():
                        break
        rows = np.array([row for row in asked if row in found], int)
        return rows, np.stack([found[row] for row in rows]) if found else np.empty((0, 0), np.float16)
