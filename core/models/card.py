"""Everything about a model that can be said in JSON."""

from dataclasses import dataclass, field
from typing import Any

from core import words
from core.datasets.split import Plan
from core.errors import UserError
from core.training.settings import Settings

FORMAT = 1


@dataclass(frozen=True)
class Epoch:
    """One pass over the training photos read so far: a point on each curve."""

    number: int
    photos: int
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
    dataset: str  # its path
    dataset_name: str
    plan: Plan
    settings: Settings
    history: list[Epoch]
    seconds: float
    right: int
    tested: int
    test_size: int  # more than `tested` if the run was stopped
    stopped_early: bool
    notes: list[str] = field(default_factory=list)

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

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Card":
        if stored["format"] > FORMAT:
            raise UserError(f"{stored['name']} was saved by a newer Planespotter. Update the app to use it.")
        if run := stored["training"]:
            history = [Epoch(**epoch) for epoch in run["history"]]
            typed = {"plan": Plan(**run["plan"]), "settings": Settings(**run["settings"]), "history": history}
            run = Training(**run | typed)
        fields: dict[str, Any] = stored | {"limits": Limits(**stored["limits"]), "training": run}
        return cls(**fields)


def best_epoch(history: list[Epoch]) -> Epoch | None:
    return next((epoch for epoch in reversed(history) if epoch.is_best), None)
