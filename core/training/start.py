"""Ask for a training run. The pages and the command line both come through here."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from core import jobs, words
from core.datasets.dataset import Dataset
from core.datasets.split import Plan
from core.errors import UserError
from core.models.card import Epoch
from core.training.estimate import estimate
from core.training.settings import Settings
from core.words import MAX_NAME


@dataclass(frozen=True)
class Order:
    root: Path
    plan: Plan
    settings: Settings
    name: str

    @classmethod
    def from_json(cls, request: dict[str, Any]) -> "Order":
        return cls(Path(request["root"]), Plan(**request["plan"]), Settings(**request["settings"]), request["name"])


def start_training(dataset: Dataset, settings: Settings, name: str = "") -> jobs.Job:
    dataset.check_trainable()
    if len(name) > MAX_NAME:
        raise UserError(f"A model's name can have up to {MAX_NAME} characters. Choose a shorter one.")
    if warning := estimate(dataset, settings).warning:
        raise UserError(warning)
    order = Order(dataset.root, dataset.plan, settings, words.tidy(name) or dataset.name)
    return jobs.start("train", asdict(order) | {"root": str(order.root)})


def resume(job: jobs.Job) -> jobs.Job:
    """Order an interrupted run again. Whatever the recipe, it goes on from the work that it had kept."""
    return jobs.start(job.kind, job.request)


def history(status: jobs.Status) -> list[Epoch]:
    return [Epoch(**point["epoch"]) for point in status.points if "epoch" in point]


def planned_epochs(status: jobs.Status) -> int:
    return next((point["planned"] for point in status.points if "planned" in point), 20)
