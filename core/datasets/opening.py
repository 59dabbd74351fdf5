"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

import threading
from collections import Counter

from core.datasets import builtin, record
from core.datasets.dataset import Dataset, open_dataset
from core.progress import OnProgress
from core.tasks import Task

KEEP = 2


class Opening:
    def __init__(self, text: str, before_edit: Dataset | None = None) -> None:
        self.counts: Counter[str] = Counter()  # by the names alone, to show while the photos are checked
        self.task = Task(lambda on_progress: self._open(text, on_progress, before_edit))

    @property
    def dataset(self) -> Dataset | None:
        return self.task.result() if self.task.ended() and not self.task.error else None

    def is_stale(self) -> bool:
        return bool(self.dataset and self.dataset.is_stale())

    def _open(self, text: str, on_progress: OnProgress, before_edit: Dataset | None) -> Dataset:
        def counted(counts: Counter[str]) -> None:
            self.counts = counts

        dataset = open_dataset(builtin.locate(text, on_progress), on_progress, None, counted, before_edit)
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


def edited(text: str) -> None:
    """Open it again, without looking at its files again."""
    with _lock:
        if current := _open.pop(text, None):
            current.task.cancel()
            _open[text] = Opening(text, current.dataset)


def forget() -> None:
    """To scan again. What has been read from the photos is kept."""
    with _lock:
        while _open:
            _open.popitem()[1].task.cancel()
