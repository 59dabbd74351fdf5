"""planespotter train"""

import argparse
import signal
import time

from core import jobs, words
from core.cli.inspect import chosen_dataset
from core.cli.terminal import messages, print_json, progress_bar
from core.datasets import record
from core.errors import JobFailure, UserError
from core.models import export, library
from core.models.card import Epoch
from core.progress import OnProgress
from core.training.estimate import estimate
from core.training.recipes import RECIPES
from core.training.start import history, start_training


def run(options: argparse.Namespace) -> None:
    started = time.monotonic()
    chosen = {name: getattr(options, name) for name in ("epochs", "batch_size", "learning_rate", "seed", "minutes")}
    settings = RECIPES[options.recipe].settings(**chosen)
    target = export.check_target(options.output) if options.output else None
    jobs.warm_up("train")
    with progress_bar() as show:
        dataset = chosen_dataset(options, show)
        cost = estimate(dataset, settings)
        if cost.warning and cost.batch_that_fits:
            raise UserError(f"{cost.warning} Run it again with --batch_size {cost.batch_that_fits}.")
        job = start_training(dataset, settings, options.name)
        record.remember(dataset.root)
        if len(dataset.skipped):
            messages.print(f"Skipping {words.count(len(dataset.skipped), 'file')}; the inspect command says why.")
        messages.print(f"{cost}.")
        card = library.load(_follow(job, show)).card
        if target:
            export.export(card.id, target, show)
    assert card.training
    for note in card.training.notes:
        messages.print(note)
    seconds = round(time.monotonic() - started, 1)
    if options.json:
        score = {"test_accuracy": card.training.accuracy, "right": card.training.right, "tested": card.training.tested}
        print_json({"name": card.name, "classes": card.classes, "seconds": seconds, **score})
    else:
        print(f'Saved "{card.name}" after {words.duration(seconds)}. {card.training.score_sentence}')


def _follow(job: jobs.Job, show: OnProgress) -> str:
    """Returns the model's id. Ctrl-C asks the job to stop, so that it saves what it has."""
    before = signal.signal(signal.SIGINT, lambda *_: job.stop())
    shown = 0
    try:
        for status in job.watch():
            for epoch in history(status)[shown:]:
                messages.print(_line(epoch))
                shown += 1
            if status.state == "running":
                show(status.message, status.done, status.total)
    finally:
        signal.signal(signal.SIGINT, before)
    try:
        return str(job.wait(show))
    except JobFailure as failure:
        raise JobFailure(f"{failure} The same command will go on from the work that is already done.") from failure


def _line(epoch: Epoch) -> str:
    line = f"epoch {epoch.number:3}  photos {epoch.photos:6,}  loss {epoch.loss:.3f}  accuracy {epoch.accuracy:6.1%}"
    if epoch.validation_loss is not None:
        line += f"  validation loss {epoch.validation_loss:.3f}  accuracy {epoch.validation_accuracy:6.1%}"
    return line
