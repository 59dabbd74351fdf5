"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

import threading
from collections import Counter

from core.datasets import builtin, record
from core.datasets.dataset import Dataset, open_dataset
from core.progress import OnProgress
from core.tasks import Task

KEEP = 2


class Opening:
    def __init__(self, text: str) -> None:
        self.counts: Counter[str] = Counter()  # by the names alone, to show while the photos are checked
        self.task = Task(lambda on_progress: self._open(text, on_progress))

    def is_stale(self) -> bool:
        return self.task.ended() and not self.task.error and self.task.result().is_stale()

    def _open(self, text: str, on_progress: OnProgress) -> Dataset:
        def counted(counts: Counter[str]) -> None:
            self.counts = counts

        dataset = open_dataset(builtin.locate(text, on_progress), on_progress, on_counts=counted)
        record.remember(dataset.root)
        return dataset


_open: dict[str, Opening] = {}
_lock = threading.Lock()


def opening(text: str) -> Opening:
    """For a path or the name of a built-in set. It starts again if files have come or gone."""
    with _lock:
        current = _open.pop(text, None)
        _open[text] = Opening(text) if current is None or current.is_stale() else current
        for oldest in list(_open)[:-KEEP]:
            _open.pop(oldest).task.cancel()
        return _open[text]


def forget() -> None:
    """After an edit, or to scan again. What has been read from the photos is kept."""
    with _lock:
        while _open:
            _open.popitem()[1].task.cancel()
