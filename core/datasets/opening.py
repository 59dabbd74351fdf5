"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

from collections import Counter
from dataclasses import dataclass, field

from ..background import tasks
from ..background.tasks import Task
from ..progress import OnProgress
from . import builtin, record
from .dataset import Dataset, open_dataset

TOPIC, KEEP = "opening", 2


@dataclass
class Opening:
    """The key of its task."""

    text: str  # a path, or the name of a built-in set
    before_edit: Dataset | None = field(default=None, compare=False)
    counts: Counter[str] = field(default_factory=Counter, compare=False)  # by names alone, long before the check ends

    def run(self, on_progress: OnProgress) -> Dataset:
        def counted(counts: Counter[str]) -> None:
            self.counts = counts

        before_edit, self.before_edit = self.before_edit, None
        dataset = open_dataset(builtin.locate(self.text, on_progress), on_progress, None, counted, before_edit)
        record.remember(dataset.root)
        return dataset


def opening(text: str) -> Task[Dataset]:
    """It starts again if files have come or gone."""
    if (dataset := _opened(text)) and dataset.is_stale():
        tasks.of_app.forget(TOPIC, Opening(text))
    return _ensure(Opening(text))


def edited(text: str) -> None:
    """Open it again, without looking at its files again."""
    again = Opening(text, _opened(text))
    tasks.of_app.forget(TOPIC, again)
    _ensure(again)


def forget() -> None:
    """To scan again. What has been read from the photos is kept."""
    tasks.of_app.forget(TOPIC)


def _opened(text: str) -> Dataset | None:
    task = tasks.of_app.find(TOPIC, Opening(text))
    return task.result() if task and task.succeeded else None


def _ensure(wanted: Opening) -> Task[Dataset]:
    return tasks.of_app.ensure(TOPIC, wanted.run, wanted, KEEP)
