"""Which model is to answer, and how."""

from dataclasses import dataclass
from typing import Self

from . import library, ready_made
from .model import Model


@dataclass(frozen=True)
class Choice:
    model: str  # a saved model's id, or `ready_made.ID`
    find: bool
    only: list[str]  # what the ready-made model is narrowed to

    @classmethod
    def of(cls, model: Model, find: bool) -> Self:
        return cls(model.card.id, find, ready_made.narrowed_to(model.card))


def model_with(model_id: str) -> Model:
    return ready_made.ready_made() if model_id == ready_made.ID else library.load(model_id)
