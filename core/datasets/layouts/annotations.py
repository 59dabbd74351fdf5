"""What the readers of labelling tools' files share: a bad label costs that label, and a bad file that file."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from xml.etree import ElementTree

from ...media.files import File, FileError
from .reading import Labelled, Material, Reading, Trust, files_named, row_notes

DAMAGE = (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError, ElementTree.ParseError)


@dataclass
class Gathered:
    examples: list[Labelled] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    bad: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    backgrounds: int = 0

    @contextmanager
    def label(self, where: str) -> Iterator[None]:
        try:
            yield
        except DAMAGE:
            self.bad.append(where)

    def reading(self, key: str, tool: str) -> Iterator[Reading]:
        origin = f"{tool} labels" + f" in {files_named(self.files)}" * (len(self.files) == 1)
        if self.examples:
            notes = row_notes(self.bad, self.missing)
            yield Reading(
                key, origin, Trust.LABELS, self.examples, self.files, backgrounds=self.backgrounds, notes=notes
            )


def gather(material: Material, files: Iterable[File], read: Callable[[File, Gathered], bool]) -> Gathered:
    """`read` says whether a file is of its kind."""
    gathered = Gathered()
    for file in files:
        try:
            if read(file, gathered):
                gathered.files.append(file)
        except FileError as error:
            material.problems[file.name] = f"{file.name}: {error}"
        except DAMAGE:
            material.problems[file.name] = f"{file.name} is damaged, or is not in UTF-8. Export it again."
    if not gathered.examples and (gathered.bad or gathered.missing):
        for file in gathered.files:
            wrong = f"names photos that are not here, such as {gathered.missing[0]}" if gathered.missing else ""
            material.problems[file.name] = f"{file.name} {wrong or 'has no label that can be read'}."
    return gathered


def frame(width: str | float | None, height: str | float | None) -> tuple[float, float] | None:
    across, down = finite(width or 0), finite(height or 0)
    return (across, down) if across > 0 and down > 0 else None


def finite(written: str | float | None) -> float:
    if written is None or not math.isfinite(number := float(written)):
        raise ValueError(written)
    return number
