"""The dataset that the app has open. Opening a large one takes minutes, and goes on whatever the browser does."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..background import tasks
from ..background.tasks import Task
from ..progress import OnProgress
from . import builtin, record
from .dataset import Dataset, open_dataset
from .decisions.ledger import Ledger

TOPIC, KEEP = "opening", 3


@dataclass
class Opening:
    """The key of its task."""

    text: str  # a path, or the name of a built-in set
    is_again: bool = field(default=False, compare=False)  # which is usually quick
    before_edit: Dataset | None = field(default=None, compare=False)
    counts: Counter[str] = field(default_factory=Counter, compare=False)  # by names alone, long before the check ends
    began_at: tuple[Ledger, tuple[float, ...]] | None = field(default=None, compare=False)

    def run(self, on_progress: OnProgress) -> Dataset:
        def counted(counts: Counter[str]) -> None:
            self.counts = counts

        before_edit, self.before_edit = self.before_edit, None
        ledger = record.ledger(root := builtin.locate(self.text, on_progress))
        self.began_at = ledger, ledger.history.version
        return open_dataset(root, on_progress, None, counted, before_edit)

    def is_behind(self) -> bool:
        return self.began_at is not None and self.began_at[0].history.version != self.began_at[1]


def opening(text: str) -> Task[Dataset]:
    """It starts again if files have come or gone, or a step has been made or undone, on whichever page."""
    task, dataset = tasks.of_app.find(TOPIC, Opening(text)), _result(text)
    if task and task.ended() and (task.key.is_behind() or (dataset and (dataset.is_behind() or dataset.is_stale()))):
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
