"""Training, as a program asks for it."""

import operator
import os
from collections.abc import Callable

from .. import words
from ..background import jobs
from ..datasets import builtin, choosing, record
from ..datasets.dataset import Dataset, open_dataset
from ..errors import JobFailure, UserError
from ..models import library
from ..models.card import Epoch
from ..progress import OnProgress
from ..training.estimate import estimate
from ..training.points import history
from ..training.recipes import RECIPES, STANDARD
from ..training.start import start_training
from .display import messages, progress_bar
from .model import Location, Model


def train(
    dataset: Location,
    *,
    recipe: str = STANDARD.key,
    name: str | None = None,
    reading: str | None = None,
    label_column: str | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int | None = None,
    minutes: float | None = None,
    progress: bool = True,
) -> Model:
    """Train a model on a folder or zip of photos, and save it where the app finds it too.

    A setting that is None is the recipe's own. Ctrl-C stops the run, and returns the best model so far.

    >>> planespotter.train("jets", recipe="quick").test_accuracy
    0.805
    """
    if recipe not in RECIPES:
        raise UserError(f"There is no recipe called {recipe}. Choose from {words.listed(RECIPES)}.")
    epochs, batch_size, seed = (None if n is None else operator.index(n) for n in (epochs, batch_size, seed))
    settings = RECIPES[recipe].settings(
        epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed, minutes=minutes
    )
    say = messages.print if progress else lambda line: None
    jobs.warm_up(jobs.Kind.TRAIN)
    with progress_bar(progress) as show:
        opened = chosen_dataset(dataset, reading, label_column, show)
        cost, job = estimate(opened, settings), start_training(opened, settings, name or "")
        record.remember(opened.root)
        for line in (*(f"{offer.description}." for offer in opened.offers[:1]), *opened.scan.notes):
            say(line)
        if len(opened.skipped):
            say(f"Skipping {words.count(len(opened.skipped), 'file')}; the inspect command says why.")
        say(f"{cost}.")
        model = Model(library.load(_follow(job, show, say)))
    for note in model.card.training.notes if model.card.training else ():
        say(note)
    return model


def chosen_dataset(dataset: Location, reading: str | None, label_column: str | None, show: OnProgress) -> Dataset:
    root = builtin.locate(os.fspath(dataset), show)
    choosing.choose(root, reading, label_column)
    return open_dataset(root, show)


def _follow(job: jobs.Job, show: OnProgress, say: Callable[[str], None]) -> str:
    """Returns the model's id. Ctrl-C asks the job to stop, so that it saves what it has."""
    shown = 0
    while True:
        try:
            for status in job.watch():
                for epoch in history(status)[shown:]:
                    shown += 1
                    say(_line(epoch))
                if status.state == jobs.State.RUNNING:
                    show(status.message, status.done, status.total)
            return str(job.wait(show))
        except KeyboardInterrupt:
            job.stop()
        except JobFailure as failure:
            raise JobFailure(f"{failure} The same command will go on from the work that is already done.") from failure


def _line(epoch: Epoch) -> str:
    line = f"epoch {epoch.number:3}  photos {epoch.photos:6,}  loss {epoch.loss:.3f}  accuracy {epoch.accuracy:6.1%}"
    if epoch.validation_loss is not None:
        line += f"  validation loss {epoch.validation_loss:.3f}  accuracy {epoch.validation_accuracy:6.1%}"
    return line
