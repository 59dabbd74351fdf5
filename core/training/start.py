"""Ask for a training run. The pages and the command line both come through here."""

from dataclasses import dataclass, replace
from pathlib import Path

from .. import words
from ..background import jobs
from ..datasets import places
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
    dataset_id: str = ""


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
    order = Order(dataset.root, dataset.plan, settings, words.tidy(name) or dataset.name, places.id_of(dataset.root))
    return jobs.start(jobs.Kind.TRAIN, order)


def is_about(job: jobs.Job, root: Path | None) -> bool:
    """Whether a run was on this dataset, wherever that was then."""
    order = job.request(Order)
    return root is not None and root == places.now_at(order.dataset_id, order.root)


def resume(job: jobs.Job) -> jobs.Job:
    """Order an interrupted run again. Whatever the recipe, it goes on from the work that it had kept."""
    order = job.request(Order)
    return jobs.start(job.kind, replace(order, root=places.now_at(order.dataset_id, order.root) or order.root))
