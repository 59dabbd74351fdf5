"""The table of answers: Image Name, Predicted, Confidence and, where the truth is known, Correct with its totals."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath

import pandas as pd

from .. import catalogue, words
from ..errors import UserError
from ..media.files import File
from ..media.listing import Entry
from ..models.card import Card
from ..recognition.answer import Verdict
from ..recognition.identification import Identification

NAME, PREDICTED, CONFIDENCE, VERDICT = "Image Name", "Predicted", "Confidence", "Verdict"
AIRCRAFT, EXPECTED, CORRECT, NOTE = "Aircraft", "Expected", "Correct", "Note"
REALLY = "Really"  # what the user said that it is
NONE = "None of these"
Really = Mapping[int, Mapping[int, str]]  # by the photo's position and then the aircraft's; "" for none of the classes
Truth = Callable[[File], str | None]  # the class that a photo really shows, if known


@dataclass(frozen=True)
class Totals:
    images: int
    correct: int
    remark: str  # on what was not counted, and why

    @property
    def accuracy(self) -> float | None:
        return self.correct / self.images if self.images else None

    def __str__(self) -> str:
        score = f"Images: {self.images:,}   Correct: {self.correct:,}   Accuracy: {self.accuracy or 0:.2%}"
        return f"{score}\n{self.remark}".strip()


@dataclass(frozen=True)
class Report:
    table: pd.DataFrame  # indexed by position among the photos; photos still to come have no row
    totals: Totals | None


def class_finder(classes: Sequence[str]) -> Callable[[str], str | None]:
    """From what a person calls a class, such as "f-16", to the model's name for it."""
    by_spelling = {words.same_name(name): name for name in classes}
    types = {name: aircraft.code for name in classes if (aircraft := catalogue.match(name))}
    uses = Counter(types.values())
    by_code = {code: name for name, code in types.items() if uses[code] == 1}  # F16A and F16C leave "F-16" open

    @cache
    def find(name: str) -> str | None:
        if spelled := by_spelling.get(words.same_name(name)):
            return spelled
        return by_code.get(meant.code) if (meant := catalogue.match(name)) else None

    return find


def all_are(name: str, card: Card) -> Truth:
    found = class_finder(card.classes)(name)
    if found is None:
        raise UserError(f"{card.name} has no class called {name}. It knows {words.listed(card.classes, 15)}.")
    return lambda file: found


def by_folder(card: Card) -> Truth:
    """A photo shows the class of the outermost folder, within what was chosen, that is named after one."""
    find = class_finder(card.classes)

    def truth(file: File) -> str | None:
        folders = PurePath(file.name).parts[:-1] or PurePath(file.location).parts[-2:-1]
        return next(filter(None, map(find, folders)), None)

    return truth


def has_class_folders(entries: Sequence[Entry], card: Card) -> bool:
    """Whether any of the photos lies in a folder, within what was chosen, that is named after a class."""
    one_from_each = {entry.file.name.rpartition("/")[0]: entry.file for entry in entries if "/" in entry.file.name}
    return any(map(by_folder(card), one_from_each.values()))


def report(identification: Identification, truth: Truth | None = None, really: Really | None = None) -> Report:
    """What the user said outranks `truth`. Either way, it is the model's own answer that is scored."""
    rows = {}
    for index, (entry, answer) in enumerate(zip(identification.entries, list(identification.answers), strict=True)):
        if answer is None:
            continue
        row: dict[str, object] = {NAME: entry.file.name, NOTE: answer.error, "seen": answer.learned}
        if guess := answer.guess:
            row |= {PREDICTED: guess.predicted, CONFIDENCE: guess.confidence, VERDICT: guess.verdict}
            notes = ["Provisional"] * answer.provisional + ["The model learned from this photo"] * bool(row["seen"])
            if guess.verdict == Verdict.UNSURE:
                notes.append("Or " + ", ".join(name for name, _ in guess.top[1:3]))
            elif guess.verdict == Verdict.UNFAMILIAR:
                notes.append("Not like anything I was taught")
            said = {number: label or NONE for number, label in (really or {}).get(index, {}).items()}
            notes += [f"Aircraft {number + 1} is really: {label}" for number, label in said.items() if number]
            row |= {NOTE: ". ".join(notes), AIRCRAFT: None if answer.provisional else len(answer.aircraft)}
            row[REALLY] = said.get(0)
            if truth and (expected := said.get(0) or truth(entry.file)):
                is_right = guess.verdict == Verdict.UNFAMILIAR if expected == NONE else expected == guess.predicted
                row |= {EXPECTED: expected, CORRECT: is_right}
        rows[index] = row
    columns = [NAME, PREDICTED, CONFIDENCE, VERDICT, AIRCRAFT, EXPECTED, CORRECT, REALLY, NOTE, "seen"]
    table = pd.DataFrame(list(rows.values()), list(rows), columns)
    table = table.astype({CONFIDENCE: float, AIRCRAFT: "Int64", CORRECT: "boolean", "seen": bool})
    unused = ["seen", *([] if truth else [EXPECTED, CORRECT]), *([] if identification.find else [AIRCRAFT])]
    unused += [REALLY] * bool(table[REALLY].isna().all())
    return Report(table.drop(columns=unused), _totals(table) if truth else None)


def filed_as(table: pd.DataFrame) -> pd.Series:
    """Each row's class: the user's word where they gave it, or else the model's."""
    return table[REALLY].fillna(table[PREDICTED]) if REALLY in table else table[PREDICTED]


def still_open(table: pd.DataFrame, verdict: Verdict) -> pd.DataFrame:
    """The rows with this verdict that the user has not settled."""
    rows = table[table[VERDICT] == verdict]
    return rows[rows[REALLY].isna()] if REALLY in table else rows


def _totals(table: pd.DataFrame) -> Totals:
    scored, remarks = table.dropna(subset=CORRECT), []
    if unreadable := int(table[PREDICTED].isna().sum()):
        remarks.append(f"Not counted: {words.count(unreadable, 'file')} that could not be read.")
    if unknown := len(table) - len(scored) - unreadable:
        remarks.append(f"Not counted: {words.count(unknown, 'photo')} in no folder named after one of the classes.")
    if len(scored) and scored["seen"].all():
        remarks.append("The model learned from all of these photos, so this says nothing about new ones.")
    elif seen := int(scored["seen"].sum()):
        remarks.append(f"Not counted: {words.count(seen, 'photo')} that the model learned from.")
        scored = scored[~scored["seen"]]
    return Totals(len(scored), int(scored[CORRECT].sum()), " ".join(remarks))
