"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..background import tasks
from ..background.tasks import Task
from ..progress import OnProgress
from . import builtin
from .dataset import Dataset, open_dataset

TOPIC, KEEP = "opening", 3


@dataclass
class Opening:
    """The key of its task."""

    text: str  # a path, or the name of a built-in set
    is_again: bool = field(default=False, compare=False)  # which is usually quick
    before_edit: Dataset | None = field(default=None, compare=False)
    counts: Counter[str] = field(default_factory=Counter, compare=False)  # by names alone, long before the check ends

    def run(self, on_progress: OnProgress) -> Dataset:
        def counted(counts: Counter[str]) -> None:
            self.counts = counts

        before_edit, self.before_edit = self.before_edit, None
        return open_dataset(builtin.locate(self.text, on_progress), on_progress, None, counted, before_edit)


def opening(text: str) -> Task[Dataset]:
    """It starts again if files have come or gone, or a step has been made or undone, on whichever page."""
    if (dataset := _result(text)) and (dataset.is_stale() or dataset.is_behind()):
        tasks.of_app.forget(TOPIC, Opening(text))
    wanted = Opening(text, bool(dataset), dataset)
    return tasks.of_app.ensure(TOPIC, wanted.run, wanted, KEEP)


def now(root: Path) -> Dataset:
    """For work in the background, which can wait for it."""
    return open_dataset(root, before_edit=opened(root))


def forget() -> None:
    """To scan again. What has been read from the photos is kept."""
    tasks.of_app.forget(TOPIC)


def opened(root: Path) -> Dataset | None:
    """As it was last opened, if it was."""
    return _result(builtin.name_or_path(root))


def _result(text: str) -> Dataset | None:
    task = tasks.of_app.find(TOPIC, Opening(text))
    return task.result() if task and task.succeeded else None
