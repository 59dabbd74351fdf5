"""Telling a model what a photo really shows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .. import words
from ..datasets import managed
from ..datasets.decisions.ledger import Ledger
from ..datasets.decisions.steps import NONE_OF_THESE, Correct, History, LeaveOut, Subject, Withdraw
from ..embeddings.example import Example
from ..errors import UserError
from ..media.files import File
from ..recognition.answer import Answer, Guess, Verdict
from ..recognition.identification import Identification
from ..storage import documents, workspace
from . import edits
from .said import Said

TEACHING = "teaching.json"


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
    groups: dict[tuple[str, bool], dict[str, tuple[File, Subject]]] = defaultdict(dict)  # by label, and whether taught
    standing, left_out, dropped = _standing(said.ledger.history), _left_out(said.ledger.history), 0
    for file, photo, typed in wanted:
        label, before = typed and said.class_name(typed), said.statements(photo)
        at, was_taught = standing.get(photo.about, (0, False))
        joins = bool(label) and (teach or was_taught)
        is_as_said = before and (before[-1].at, before[-1].label, was_taught) == (at, label, joins)
        if not is_as_said or (joins and left_out.get(photo.digest, 0) > at):
            groups[label, joins][photo.about] = file, photo
            dropped += was_taught and not joins
    if not groups:
        raise edits.Unchanged("You have said so already.")

    taught = [file for (_, joins), some in groups.items() for file, _ in some.values() if joins]
    if taught and said.root == managed.corrections():
        said.root.mkdir(parents=True, exist_ok=True)
    kept, problems = edits.keep_copies(said.ledger, taught)
    changes, copied = [], {digest for digest, _ in kept}
    for (label, joins), some in groups.items():
        if photos := [photo for _, photo in some.values() if not joins or photo.digest in copied]:
            changes.append(Correct(photos, label, joins))
    said.ledger.record(
        _summary(changes, said.classes) + f"; {dropped:,} will no longer be taught" * bool(dropped), *changes
    )
    if len(taught) > sum(len(change.photos) for change in changes if change.teach):
        raise UserError(f"Not corrected: {words.listed(problems, 3) or 'a file has changed since it was identified.'}")


def can_withdraw(said: Said, photo: Subject) -> bool:
    return any(one.is_correction for one in said.statements(photo))


def withdraw(said: Said, photo: Subject) -> Ledger:
    """Returns where the step was recorded, which is wherever the correction was."""
    if not (statements := [one for one in said.statements(photo) if one.is_correction]):
        raise edits.Unchanged("It has no correction.")
    ledger = statements[-1].ledger
    ledger.record("Removed the correction of 1 photo", Withdraw(list(dict.fromkeys(one.subject for one in statements))))
    return ledger


def teaches() -> bool:
    """Whether the user last wanted corrected photos to join the dataset."""
    return bool(documents.read(workspace.home() / TEACHING, bool, True))


def set_teaches(wanted: bool) -> None:
    documents.write(workspace.home() / TEACHING, wanted)


def _standing(history: History) -> dict[str, tuple[float, bool]]:
    """By `Subject.about`: when it was corrected, and whether that is taught."""
    corrections = ((step.at, change) for step, change in history.in_force if isinstance(change, Correct))
    return {photo.about: (at, change.teach) for at, change in corrections for photo in change.photos}


def _left_out(history: History) -> dict[str, float]:
    """By digest, when it was last left out."""
    changes = ((step.at, change) for step, change in history.in_force if isinstance(change, LeaveOut))
    return {photo.digest: at for at, change in changes for photo in change.photos}


def _summary(changes: list[Correct], classes: list[str]) -> str:
    photos, none = [photo for change in changes for photo in change.photos], "none of the classes"
    thing = ("photo", "photos") if all(photo.is_main for photo in photos) else ("aircraft", "aircraft")
    labels = dict.fromkeys(change.label or none for change in changes)
    return f"Marked {words.count(len(photos), *thing)} as {edits.named(labels, [*classes, none])}"
