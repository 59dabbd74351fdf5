"""The steps, applied in order to the examples of a scan."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from ... import words
from ...media import boxes
from ..reasons import Reason
from .steps import Add, Approve, BringBack, Change, Correct, History, Label, LeaveOut, RenameClass, Subject

FLAGS = ("left_out", "suggested", "approved", "corrected", "disowned", "is_main")
Key = TypeVar("Key")


def replay(examples: pd.DataFrame, history: History) -> pd.DataFrame:
    """`examples` has the columns of `Scan.table`, and picture. Label and reason are changed, and these are added:

    filed_as: the label that the files give
    first_label: the first that the files or the user's hand gave, which decides what it is related to
    for_training: it has only ever had a label from a correction or a model, so it is never scored
    suggested, approved, corrected: what was last said of it
    disowned: it was corrected to none of the classes
    step, was: when the user last gave it a label, and its label until then

    An added photo has no row if the dataset turned out to have it already.
    """
    state = _Replay(examples)
    for step, change in history.in_force:
        state.apply(change, step.at)
    label, flags = pd.Series(state.label, examples.index, str), state.flags
    reason = examples["reason"].mask(label != "", Reason.NONE).mask(flags["left_out"], Reason.BY_USER)
    spellings = words.commonest_spellings(Counter([*state.label[state.present], *state.first[state.first != ""]]))
    table = examples.assign(
        label=label.map(spellings).astype(str),
        reason=reason,
        filed_as=examples["label"],
        first_label=pd.Series(state.first, examples.index, str).map(spellings | {"": ""}).astype(str),
        for_training=(state.first == "") & (state.label != ""),
        step=state.step,
        was=pd.Series(state.was, examples.index, str),
        **{name: flags[name] for name in ("suggested", "approved", "corrected", "disowned")},
    )
    return table[state.present]


@dataclass
class _Replay:
    """Rows are positions in `examples`."""

    examples: pd.DataFrame
    now: float = field(init=False, default=0)

    def __post_init__(self) -> None:
        count = len(self.examples)
        self.label = np.array(self.examples["label"].tolist(), object)
        self.first, self.was, self.step = self.label.copy(), self.label.copy(), np.zeros(count)
        self.is_added = self.examples["is_added"].to_numpy(bool)
        self.present = ~self.is_added
        self.flags = {name: np.zeros(count, bool) for name in FLAGS}
        self.box, self.file, self.digest, self.picture = (
            self.examples[column].tolist() for column in ("box", "file", "digest", "picture")
        )

    def apply(self, change: Change, at: float) -> None:
        self.now = at
        match change:
            case Add(photos, label):
                for photo in photos:
                    self._add(photo, label)
            case Label(photos, label, False):
                self._file_by_hand(self._with_copies(self._named(photos)), label)
            case Label(photos, label, True):
                rows = self._with_copies(self._named(photos), filed_alike=True)
                self._file(rows, label, suggested=True)
            case Correct(photos, label, teach):
                for photo in photos:
                    self._correct(photo, label, teach)
            case LeaveOut(photos) | BringBack(photos):
                self.flags["left_out"][self._named(photos)] = isinstance(change, LeaveOut)
            case Approve(photos):
                self.flags["approved"][self._named(photos)] = True
            case RenameClass():
                for labels in (self.label, self.first):
                    for name in set(labels) - {""}:
                        if (new := change.applied(name)) != name:
                            labels[labels == name] = new

    def _add(self, photo: Subject, label: str) -> None:
        if not (rows := self._by_id.get(photo.id, [])):
            return  # its copy in the workspace cannot be read, which the scan reports
        versions = self._by_picture[self.picture[rows[0]]]
        self.present[versions] &= ~self.flags["is_main"][versions]  # the whole photo takes its main aircraft's place
        if boxed := [row for row in versions if self.box[row] and not self.is_added[row]]:
            rows = [max(boxed, key=lambda row: (self.label[row] == label, int(boxes.area(self.box[row]))))]
        self.present[rows], self.flags["is_main"][rows] = True, False
        self._file_by_hand(self._with_copies(rows), label)
        self.first[[row for row in rows if not self.first[row]]] = label
        self._keep_one(rows)

    def _correct(self, photo: Subject, label: str, teach: bool) -> None:
        rows = self._with_copies(self._already_there(photo))
        if not rows and teach:
            rows = self._by_id.get(photo.id, [])
            self.present[rows], self.flags["is_main"][rows] = True, photo.is_main
        rows = [row for row in rows if teach or self.label[row]]
        if label:
            self._file(rows, label, corrected=True, approved=True)
        else:
            self._stamp(rows)
            self.flags["disowned"][rows] = True
        if teach:
            self._keep_one(rows)

    def _already_there(self, photo: Subject) -> list[int]:
        """The example that shows what was corrected, in that photo or a copy of it, if the dataset has one."""
        pictures = {self.picture[row] for row in self._by_digest.get(photo.digest, [])}
        rows = [row for picture in pictures for row in self._by_picture[picture] if self.present[row]]
        if photo.is_main and (whole := [row for row in rows if not self.box[row] or self.flags["is_main"][row]]):
            return whole
        boxed = [row for row in rows if self.box[row]]
        if (box := photo.box) and (comparable := [row for row in boxed if self.digest[row] == photo.digest]):
            nearest = max(comparable, key=lambda row: float(boxes.overlap(box, self.box[row])))
            return [nearest] * boxes.are_one(box, self.box[nearest])
        return sorted(boxed, key=lambda row: -int(boxes.area(self.box[row])))[: photo.is_main]

    def _file_by_hand(self, rows: list[int], label: str) -> None:
        self.first[[row for row in rows if not self.first[row] and not self.is_added[row]]] = label
        self._file(rows, label, approved=True)

    def _file(self, rows: list[int], label: str, **flags: bool) -> None:
        self._stamp(rows)
        self.label[rows] = label
        for name in ("suggested", "approved", "corrected", "disowned"):
            self.flags[name][rows] = flags.get(name, False)

    def _stamp(self, rows: list[int]) -> None:
        rows = [row for row in rows if self.step[row] != self.now]
        self.was[rows], self.step[rows] = self.label[rows], self.now

    def _keep_one(self, rows: list[int]) -> None:
        """A photo that was left out comes back when it is given again. Its spare copies do not."""
        if self.flags["left_out"][rows].all():
            self.flags["left_out"][rows[:1]], self.was[rows[:1]] = False, ""

    def _named(self, photos: Iterable[Subject]) -> list[int]:
        rows = ((row, photo.file) for photo in photos for row in self._by_id.get(photo.id, []))
        return [row for row, file in rows if self.present[row] and file in ("", self.file[row])]

    def _with_copies(self, rows: list[int], filed_alike: bool = False) -> list[int]:
        """One picture has one class."""
        copies = (
            copy
            for row in rows
            for copy in self._by_picture[self.picture[row]]
            if self.present[copy]
            and self.box[copy] == self.box[row]
            and (not filed_alike or self.label[copy] == self.label[row])
        )
        return list(dict.fromkeys([*rows, *copies]))

    @cached_property
    def _by_id(self) -> dict[str, list[int]]:
        return _positions(self.examples["id"].tolist())

    @cached_property
    def _by_digest(self) -> dict[str, list[int]]:
        return _positions(self.digest)

    @cached_property
    def _by_picture(self) -> dict[int, list[int]]:
        return _positions(self.picture)


def _positions(values: list[Key]) -> dict[Key, list[int]]:
    positions = defaultdict(list)
    for position, value in enumerate(values):
        positions[value].append(position)
    return positions
