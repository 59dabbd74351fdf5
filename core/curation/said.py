"""What the user has said that photos really show, in the words of one model.

It comes from the steps of the model's own dataset. Failing those, it is the latest correction made under another model
that means something to this one: a photo that is a "fighter" to one model is still an F16 to the next.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path

from .. import catalogue, words
from ..datasets import managed, opening, places, record
from ..datasets.decisions.ledger import Ledger
from ..datasets.decisions.steps import Add, Correct, History, Label, Subject
from ..errors import UserError
from ..media import boxes
from ..models.card import Card
from . import edits


@dataclass(frozen=True)
class Statement:
    subject: Subject
    label: str  # as the class is called now, or NONE_OF_THESE
    at: float
    is_correction: bool
    ledger: Ledger


@dataclass(frozen=True)
class Said:
    """It reads the steps once, so make another after a step."""

    card: Card

    @cached_property
    def root(self) -> Path:
        """Of the dataset that takes this model's corrections."""
        return (self.card.training and self.card.training.dataset_root) or managed.corrections()

    @cached_property
    def ledger(self) -> Ledger:
        return record.ledger(self.root)

    @cached_property
    def classes(self) -> list[str]:
        """That a photo could be corrected to."""
        dataset = opening.opened(self.root)
        names = [*self._current.values(), *self.ledger.history.named_classes, *(dataset.classes if dataset else ())]
        for name in {one.label for some in _statements(self.ledger, self.ledger.history).values() for one in some}:
            names += [name] * (bool(name) and not catalogue.class_meant(name, names))
        return sorted({words.same_name(name): name for name in names}.values(), key=words.natural_order)

    def current(self, name: str) -> str:
        """What one of the model's classes is called in its dataset now."""
        return self._current[name]

    def class_name(self, typed: str) -> str:
        """The class that is meant, even by a name that only the model still uses; or else a new name."""
        name = edits.class_name(typed, self.classes)
        return name if name in self.classes else self._current.get(edits.class_name(typed, self.card.classes), name)

    def statements(self, subject: Subject) -> list[Statement]:
        """All that the deciding dataset has on this photo or aircraft, the latest last."""
        found = [
            [one for one in by_digest.get(subject.digest, []) if _is_about(one.subject, subject)]
            for by_digest in self._ledgers
        ]
        others = [some for some in found[1:] if any(one.is_correction for one in some) and self._applies(some[-1])]
        return found[0] or max(others, key=lambda some: some[-1].at, default=[])

    def label(self, subject: Subject, predicted: str = "") -> str | None:
        """As the model would name it, where it has that class. Of classes since merged, `predicted` first."""
        if not (statements := self.statements(subject)):
            return None
        meant = self._known(label := statements[-1].label)
        names = [name for name, now in self._current.items() if now == meant]
        return predicted if predicted in names else names[0] if names else label

    def has_any(self, digest: str) -> bool:
        """A quick way to pass over most photos."""
        return any(digest in by_digest for by_digest in self._ledgers)

    def _known(self, label: str) -> str | None:
        return catalogue.class_meant(label, list(dict.fromkeys(self._current.values()))) if label else None

    def _applies(self, foreign: Statement) -> bool:
        """Those that belong to no dataset of classes apply to any model."""
        return bool(foreign.label and (foreign.ledger == self._general or self._known(foreign.label)))

    @cached_property
    def _general(self) -> Ledger:
        return record.ledger(managed.corrections())

    @cached_property
    def _current(self) -> dict[str, str]:
        is_its_own = self.card.training and self.card.training.dataset_root
        history, since = self.ledger.history, datetime.fromisoformat(self.card.created).timestamp() if is_its_own else 0
        return {name: history.renamed(name, since) for name in self.card.classes}

    @cached_property
    def _ledgers(self) -> list[dict[str, list[Statement]]]:
        """The model's own first."""
        found = [_statements(self.ledger, self.ledger.history)]
        for ledger in (Ledger(places.folder(id_)) for id_ in places.every()):
            with suppress(UserError):  # another dataset's damage is reported when that is opened
                if ledger != self.ledger and ledger.history.last(Correct):
                    found.append(_statements(ledger, ledger.history))
        return found


@lru_cache(maxsize=16)
def _statements(ledger: Ledger, history: History) -> dict[str, list[Statement]]:
    """By digest. Dropping a photo on a class is no statement, but does change what was said of it before."""
    found: dict[str, list[Statement]] = defaultdict(list)
    corrections = (change for step in history.done for change in step.changes if isinstance(change, Correct))
    main_boxes = {photo.id for change in corrections for photo in change.photos if photo.is_main}
    for step, change in history.in_force:
        if not isinstance(change, Correct | Label | Add) or (isinstance(change, Label) and change.suggested):
            continue
        label = change.label and history.renamed(change.label, step.at)
        for photo in change.photos:
            earlier = found.get(photo.digest, [])
            if isinstance(change, Correct):
                found[photo.digest].append(Statement(photo, label, step.at, True, ledger))
            elif isinstance(change, Label):
                is_main = not photo.box or photo.id in main_boxes
                found[photo.digest].append(Statement(Subject(photo.id, "", is_main), label, step.at, False, ledger))
            elif earlier and not photo.box:
                earlier[:] = [replace(one, label=label) if one.subject.is_main else one for one in earlier]
    return dict(found)


def _is_about(said_of: Subject, subject: Subject) -> bool:
    if said_of.is_main and subject.is_main:
        return True
    return bool((one := said_of.box) and (other := subject.box) and boxes.are_one(one, other))
