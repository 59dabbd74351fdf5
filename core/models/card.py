"""Everything about a model that can be said in JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec

from .. import words
from ..datasets import places
from ..datasets.split import Plan
from ..errors import UserError
from ..storage import documents
from .settings import Settings

FORMAT = 1
Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]


@dataclass(frozen=True)
class Epoch:
    """One pass over the training photos read so far: a point on each curve."""

    number: Count
    photos: Count
    learning_rate: float
    loss: float
    accuracy: float
    validation_loss: float | None
    validation_accuracy: float | None
    is_best: bool  # so far: the last epoch with this mark is the one that is kept


@dataclass(frozen=True)
class Limits:
    """Where one verdict ends and the next begins."""

    familiar: float = -1.0  # least likeness to what the model was taught
    confidence: float = 0.85  # least confidence to be sure
    evidence: float = 0.0  # least top logit to be sure: an untaught type can win by a mile with a weak score


@dataclass(frozen=True)
class Training:
    dataset: str  # its path at the time
    dataset_name: str
    plan: Plan
    settings: Settings
    history: list[Epoch]
    seconds: float
    right: Count
    tested: Count
    test_size: Count  # more than `tested` if the run was stopped
    stopped_early: bool
    notes: list[str] = field(default_factory=list)
    dataset_id: str | msgspec.UnsetType = msgspec.UNSET  # a shared model has none

    @property
    def dataset_root(self) -> Path | None:
        """Where its dataset was last seen, which may be on a drive that is away. None if it is not known here."""
        return places.now_at(self.dataset_id or "", Path(self.dataset)) if self.dataset else None

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tested if self.tested else None

    @property
    def score_sentence(self) -> str:
        if self.test_size and not self.tested:
            return "It has no score, because it was stopped before it could be tried on the test photos."
        if not self.tested:
            return "It has no score, because there were no test photos to try it on."
        sentence = (
            f"Right on {self.right:,} of {words.count(self.tested, 'photo')} it had never seen ({self.accuracy:.1%})."
        )
        if self.tested < self.test_size:
            sentence += f" It was stopped before it could be tried on all {self.test_size:,} test photos."
        return sentence


@dataclass(frozen=True)
class Card:
    id: str
    name: str
    created: str  # ISO 8601, with the time zone
    classes: list[str]  # in the order of the head's outputs
    networks: list[str]  # keys of published networks
    own_network: str = ""  # the architecture of a network that it trained itself, if any
    own_digest: str = ""
    limits: Limits = Limits()
    knows_aircraft: bool = False  # so that finding aircraft first can help it
    training: Training | None = None
    format: int = FORMAT
    imported: str = ""  # when it was brought in from a file, like `created`


@dataclass(frozen=True)
class _Heading:
    """What every format's card has."""

    format: int
    name: str


def read_card(content: bytes, decode: Callable[[bytes, Any], Any] = documents.decode) -> Card:
    heading = decode(content, _Heading)
    if heading.format > FORMAT:
        raise UserError(f"{heading.name} was saved by a newer Planespotter. Update the app to use it.")
    card: Card = decode(content, Card)
    return card


def best_epoch(history: list[Epoch]) -> Epoch | None:
    return next((epoch for epoch in reversed(history) if epoch.is_best), None)
