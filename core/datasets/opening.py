"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

import threading

from core.datasets import builtin, record
from core.datasets.dataset import Dataset, open_dataset
from core.progress import OnProgress
from core.tasks import Task

KEEP = 2
_open: dict[str, Task[Dataset]] = {}
_lock = threading.Lock()


def opening(text: str) -> Task[Dataset]:
    """For a path or the name of a built-in set. It starts again if files have come or gone."""

    def work(on_progress: OnProgress) -> Dataset:
        dataset = open_dataset(builtin.locate(text, on_progress), on_progress)
        record.remember(dataset.root)
        return dataset

    with _lock:
        task = _open.pop(text, None)
        if task is None or (task.ended() and not task.error and task.result().is_stale()):
            task = Task(work)
        _open[text] = task
        for oldest in list(_open)[:-KEEP]:
            _open.pop(oldest).cancel()
    return task


def forget(text: str) -> None:
    with _lock:
        if text in _open and _open[text].ended():
            del _open[text]
