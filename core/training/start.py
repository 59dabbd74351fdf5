"""Ask for a training run. The pages and the command line both come through here."""

from dataclasses import dataclass
from pathlib import Path

from .. import words
from ..background import jobs
from ..datasets.dataset import Dataset
from ..datasets.split import Plan
from ..errors import UserError
from ..models.settings import Settings
from ..words import MAX_NAME
from .estimate import Estimate, estimate


@dataclass(frozen=True)
class Order:
    root: Path
    plan: Plan
    settings: Settings
    name: str


class TooLittleMemory(UserError):
    def __init__(self, cost: Estimate) -> None:
        super().__init__(cost.warning)
        self.batch_that_fits = cost.batch_that_fits


def start_training(dataset: Dataset, settings: Settings, name: str = "") -> jobs.Job:
    dataset.check_trainable()
    if len(name) > MAX_NAME:
        raise UserError(f"A model's name can have up to {MAX_NAME} characters. Choose a shorter one.")
    if (cost := estimate(dataset, settings)).warning:
        raise TooLittleMemory(cost)
    order = Order(dataset.root, dataset.plan, settings, words.tidy(name) or dataset.name)
    return jobs.start(jobs.Kind.TRAIN, order)


def resume(job: jobs.Job) -> jobs.Job:
    """Order an interrupted run again. Whatever the recipe, it goes on from the work that it had kept."""
    return jobs.start(job.kind, job.request(Order))
