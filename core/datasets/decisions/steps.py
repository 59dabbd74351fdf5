"""A step is what one click did. It holds one or more changes, and is undone whole."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import msgspec

from ... import words
from ...embeddings.example import Example
from ...media.photos import Box
from ..split import Plan

NONE_OF_THESE = ""  # as the label of a correction


class Subject(msgspec.Struct, frozen=True, omit_defaults=True):
    """An example. Its id goes by content, so moving or renaming its file loses nothing."""

    id: str
    file: str = ""  # the name of a photo that is added; or else which of several exact copies is meant, "" for all
    is_main: bool = False  # it stands for its photo: the whole, or the main aircraft in it

    @property
    def digest(self) -> str:
        return self.id.partition("@")[0]

    @property
    def box(self) -> Box | None:
        return Example.digest_and_box(self.id)[1]

    @property
    def about(self) -> str:
        """Equal for two corrections of one thing, whether or not the finder was on."""
        return self.digest if self.is_main else self.id


class _Change(msgspec.Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Add(_Change, frozen=True):
    """Photos that were dropped on a class. One that the dataset has already is only relabelled."""

    photos: list[Subject]
    label: str


class Label(_Change, frozen=True):
    photos: list[Subject]
    label: str
    suggested: bool = False  # the label is a model's, so it may teach but never score


class Correct(_Change, frozen=True):
    """What a model's answer should have been. It replaces any earlier correction of the same thing."""

    photos: list[Subject]
    label: str
    teach: bool = False  # a photo that the dataset lacks joins it, for training only


class Withdraw(_Change, frozen=True):
    """These go back to the class that they had before they were corrected."""

    photos: list[Subject]


class LeaveOut(_Change, frozen=True):
    photos: list[Subject]


class BringBack(_Change, frozen=True):
    photos: list[Subject]


class Approve(_Change, frozen=True):
    """The user looked and found nothing wrong, so the health check stops pointing at these."""

    photos: list[Subject]


class RenameClass(_Change, frozen=True):
    """To another class's name, it merges the two."""

    old: str
    new: str

    def applied(self, name: str) -> str:
        return self.new if words.same_name(name) in (words.same_name(self.old), words.same_name(self.new)) else name


class NewClass(_Change, frozen=True):
    name: str


class SetPlan(_Change, frozen=True):
    plan: Plan


class SetReading(_Change, frozen=True):
    key: str


class SetTitle(_Change, frozen=True):
    title: str


Change = (
    Add
    | Label
    | Correct
    | Withdraw
    | LeaveOut
    | BringBack
    | Approve
    | RenameClass
    | NewClass
    | SetPlan
    | SetReading
    | SetTitle
)
Kind = TypeVar("Kind", bound=Change)


@dataclass(frozen=True)
class Step:
    at: float  # seconds since 1970, and different for each step of a dataset
    summary: str
    changes: list[Change]


@dataclass(frozen=True, eq=False)
class History:
    done: list[Step]
    undone: list[Step]  # the next to be redone comes last

    @cached_property
    def version(self) -> tuple[float, ...]:
        return tuple(step.at for step in self.done)

    @cached_property
    def in_force(self) -> list[tuple[Step, Change]]:
        """The changes in order, less replaced or withdrawn corrections, with labels on top of the latter."""
        changes = [(step, change) for step in self.done for change in step.changes]
        void: dict[int, set[str]] = defaultdict(set)  # by the position of a change, ids
        standing: dict[str, tuple[int, str]] = {}  # by `Subject.about`
        on_top: dict[str, list[tuple[int, str]]] = defaultdict(list)
        about: dict[str, str] = {}  # by id
        for position, (_, change) in enumerate(changes):
            for photo in change.photos if isinstance(change, Correct | Label | Withdraw) else ():
                if isinstance(change, Label):
                    if (thing := about.get(photo.id, photo.id)) in standing:
                        on_top[thing].append((position, photo.id))
                    continue
                ended = [standing.pop(photo.about)] if photo.about in standing else []
                if isinstance(change, Correct):
                    standing[photo.about], about[photo.id] = (position, photo.id), photo.about
                else:
                    ended += on_top.pop(photo.about, [])
                for earlier, id_ in ended:
                    void[earlier].add(id_)
        for position, ids in void.items():
            step, change = changes[position]
            assert isinstance(change, Correct | Label)
            changes[position] = (
                step,
                msgspec.structs.replace(change, photos=[p for p in change.photos if p.id not in ids]),
            )
        return changes

    @property
    def added(self) -> list[Subject]:
        """The photos of which the workspace keeps a copy."""
        changes = (c for _, c in self.in_force if isinstance(c, Add) or (isinstance(c, Correct) and c.teach))
        return list({photo.id: photo for change in changes for photo in change.photos}.values())

    @property
    def named_classes(self) -> list[str]:
        """Those that were made by name, and may have no photos yet."""
        made = [(step.at, change.name) for step, change in self.in_force if isinstance(change, NewClass)]
        return list(dict.fromkeys(self.renamed(name, since) for since, name in made))

    def renamed(self, name: str, since: float) -> str:
        """What the class that had this name at that time is called now."""
        for at, rename in self._renames:
            name = rename.applied(name) if at > since else name
        return name

    def last(self, kind: type[Kind]) -> Kind | None:
        return next((change for _, change in reversed(self.in_force) if isinstance(change, kind)), None)

    @cached_property
    def _renames(self) -> list[tuple[float, RenameClass]]:
        return [(step.at, change) for step, change in self.in_force if isinstance(change, RenameClass)]
