"""Telling a model what a photo really shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .. import words
from ..datasets import managed
from ..datasets.decisions.ledger import Ledger
from ..datasets.decisions.steps import NONE_OF_THESE, Correct, Subject, Withdraw
from ..embeddings.example import Example
from ..errors import UserError
from ..media.files import File
from ..recognition.answer import Answer, Guess, Verdict
from ..recognition.identification import Identification
from . import edits
from .said import Said


@dataclass(frozen=True)
class Correction:
    selected: Sequence[int]  # positions of photos
    label: str | None = None  # as typed, or NONE_OF_THESE; None agrees with the model
    aircraft: int = 0  # which of a lone photo's aircraft is meant
    frames: Sequence[int] = ()  # others of its burst, which get the same class
    teach: bool = False  # photos that are new to the model's dataset join it


def subject(file: File, answer: Answer, aircraft: int = 0) -> Subject:
    box = None if answer.is_whole else answer.aircraft[aircraft].box
    return Subject(Example(file, answer.digest, box).id, file.name, is_main=aircraft == 0)


def really(identification: Identification, said: Said) -> dict[int, dict[int, str]]:
    """What the user said, by the photo's position and then by the aircraft's."""
    found = {}
    for position, (entry, answer) in enumerate(zip(identification.entries, list(identification.answers), strict=True)):
        if answer and answer.guess and said.has_any(answer.digest):
            guesses = enumerate([one.guess for one in answer.aircraft] or [answer.guess])
            labels = {n: said.label(subject(entry.file, answer, n), guess.predicted) for n, guess in guesses}
            if given := {n: label for n, label in labels.items() if label is not None}:
                found[position] = given
    return found


def correct(identification: Identification, correction: Correction) -> None:
    said = Said(identification.model.card)

    def label_for(guess: Guess) -> str:
        if correction.label is not None:
            return correction.label
        return NONE_OF_THESE if guess.verdict == Verdict.UNFAMILIAR else said.current(guess.predicted)

    wanted = []
    for position in correction.selected:
        if not (answer := identification.answers[position]) or not answer.guess:
            continue
        label = label_for(answer.aircraft[correction.aircraft].guess if answer.aircraft else answer.guess)
        for one, aircraft in ((position, correction.aircraft), *((frame, 0) for frame in correction.frames)):
            file, its_answer = identification.entries[one].file, identification.answers[one]
            assert its_answer
            wanted.append((file, subject(file, its_answer, aircraft), label))
    say(said, wanted, correction.teach)


def say(said: Said, wanted: Iterable[tuple[File, Subject, str]], teach: bool) -> None:
    """One step, for all of these that it changes. A photo that the dataset has already is relabelled either way."""
    by_label: dict[str, dict[str, tuple[File, Subject]]] = defaultdict(dict)
    standing = {
        photo.about: (step.at, change.teach)
        for step, change in said.ledger.history.in_force
        if isinstance(change, Correct)
        for photo in change.photos
    }
    for file, photo, typed in wanted:
        label, before = typed and edits.class_name(typed, said.classes), said.statements(photo)
        as_now = (before[-1].at, teach and bool(label)) if before and before[-1].label == label else None
        if not as_now or standing.get(photo.about) != as_now:
            by_label[label][photo.about] = file, photo
    if not by_label:
        raise edits.Unchanged("You have said so already.")

    taught = [file for label, some in by_label.items() for file, _ in some.values() if teach and label]
    if taught and said.root == managed.corrections():
        said.root.mkdir(parents=True, exist_ok=True)
    kept, problems = edits.keep_copies(said.ledger, taught)
    changes, copied = [], {digest for digest, _ in kept}
    for label, some in by_label.items():
        joins = teach and bool(label)
        if photos := [photo for _, photo in some.values() if not joins or photo.digest in copied]:
            changes.append(Correct(photos, label, joins))
    said.ledger.record(_summary(changes), *changes)
    if len(taught) > sum(len(change.photos) for change in changes if change.teach):
        raise UserError(f"Not corrected: {words.listed(problems, 3) or 'a file has changed since it was identified.'}")


def withdraw(said: Said, photo: Subject) -> Ledger:
    """Returns where the step was recorded, which is wherever the correction was."""
    if not (statements := said.statements(photo)):
        raise edits.Unchanged("It has no correction.")
    ledger = statements[-1].ledger
    ledger.record("Removed the correction of 1 photo", Withdraw(list(dict.fromkeys(one.subject for one in statements))))
    return ledger


def _summary(changes: list[Correct]) -> str:
    photos = [photo for change in changes for photo in change.photos]
    thing = ("photo", "photos") if all(photo.is_main for photo in photos) else ("aircraft", "aircraft")
    classes = words.listed((change.label or "none of the classes" for change in changes), 4)
    return f"Marked {words.count(len(photos), *thing)} as {classes}"
