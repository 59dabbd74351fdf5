"""What a training job publishes as it goes, for the charts."""

import msgspec

from ..background import jobs
from ..models.card import Epoch


class Planned(msgspec.Struct, frozen=True):
    planned: int  # epochs


class Finished(msgspec.Struct, frozen=True):
    epoch: Epoch


class Filters(msgspec.Struct, frozen=True):
    """A small CNN's first layer at one moment of its training."""

    filters: str  # a data URL of them side by side
    count: int
    after: int  # epochs


def history(status: jobs.Status) -> list[Epoch]:
    return [point.epoch for point in status.published(Finished)]


def planned_epochs(status: jobs.Status) -> int:
    return next((point.planned for point in status.published(Planned)), 20)
