"""What every layout is read into, and what the readers share."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from ... import words
from ...media import photos
from ...media.listing import Entry
from ..reasons import Reason

TRAIN, VALIDATION, TEST = PARTS = ("train", "validation", "test")
PART_SPELLINGS = {
    TRAIN: "train training",
    VALIDATION: "val valid validate validation dev eval",
    TEST: "test testing tests",
}
PART_FOLDERS = {
    f"{before}{spelling}{after}": part
    for part, spellings in PART_SPELLINGS.items()
    for spelling in spellings.split()
    for before in ("", "seg")
    for after in ("", "set", "data", "images", "dataset", "labels")
}


@dataclass(frozen=True)
class Outline:
    """A box as it was written down, in a frame of the size that its author saw (None: the photo's own pixels)."""

    corners: tuple[float, float, float, float]
    frame: tuple[float, float] | None = None

    def on(self, width: int, height: int) -> photos.Box | None:
        """The box in a photo of this size, if it makes sense there."""
        across, down = self.frame or (width, height)
        if across != down and (across > down) != (width > height) and abs(across / down - height / width) < 0.01:
            return None  # drawn on the photo lying on its side
        left, right = (round(min(max(x * width / across, 0), width)) for x in self.corners[::2])
        top, bottom = (round(min(max(y * height / down, 0), height)) for y in self.corners[1::2])
        return (left, top, right, bottom) if right - left > 1 and bottom - top > 1 else None


@dataclass(frozen=True)
class Labelled:
    entry: Entry
    label: str
    given: str = ""  # the part of the split that it came in, if any
    outline: Outline | None = None


@dataclass
class Layout:
    examples: list[Labelled]
    unlabelled: list[tuple[Entry, Reason]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_certain: bool = False  # no other reading need be tried


class PhotoIndex:
    """Finds the photo that a label file means, however much of its path or extension the file gives."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            name = words.same_name(posixpath.basename(entry.file.name))
            for key in {name, posixpath.splitext(name)[0]}:
                self._by_name[key].append(entry)

    def knows(self, written: str) -> bool:
        return bool(self._candidates(written))

    def find(self, written: str, label_file: str) -> Entry | None:
        """Among photos of one name, the one whose folders agree best with the two paths; None if that is a tie."""
        candidates = self._candidates(written)
        if len(candidates) < 2:
            return next(iter(candidates), None)
        given, near = (words.same_name(path).replace("\\", "/").split("/")[:-1] for path in (written, label_file))

        def agreement(entry: Entry) -> tuple[int, bool, int, int]:
            folders = words.same_name(entry.file.name).split("/")[:-1]
            same_part = part_in(entry.file.name) == (part_in(label_file) or part_named(stem(label_file)))
            return len({*given} & {*folders}), same_part, len({*near} & {*folders}), -len({*folders} - {*given, *near})

        second, best = sorted(candidates, key=agreement)[-2:]
        return best if agreement(best) > agreement(second) else None

    def _candidates(self, written: str) -> list[Entry]:
        name = words.same_name(written).replace("\\", "/").rpartition("/")[2]
        stem, suffix = posixpath.splitext(name)
        return self._by_name.get(name) or (self._by_name.get(stem, []) if suffix in photos.SUFFIXES else [])


@lru_cache(maxsize=10_000)
def part_named(name: str) -> str:
    """The part of a split that a name stands for, or ""."""
    return PART_FOLDERS.get("".join(filter(str.isalpha, name.lower())), "")


def part_in(path: str) -> str:
    """The part that a path lies in, by its innermost folder with such a name."""
    return next(filter(None, map(part_named, reversed(path.split("/")[:-1]))), "")


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
