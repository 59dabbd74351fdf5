"""Reads what releases up to 0.3.0 stored: a list of edits for each dataset, and one file of corrections for all.

Those files are left as they are. A dataset's next step writes its whole history in today's format, which then counts.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ...media import boxes
from ...storage import documents, workspace
from .steps import Add, Approve, BringBack, Change, Correct, Label, LeaveOut, NewClass, RenameClass, Step, Subject

EDITS = "edits.json"


@dataclass(frozen=True)
class _Edit:
    kind: Literal["label", "add", "leave out", "leave out copies", "approve", "rename", "new class"]
    summary: str
    ids: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # file names beside the ids; for "rename", the old class name
    label: str = ""
    suggested: bool = False
    for_training: bool = False  # it came from a correction


def steps(file: Path) -> list[Step]:
    """Edits had no times. They get ones just before the file's, in order."""
    edits, written = documents.read(file, list[_Edit]), file.stat().st_mtime
    main, last_words = _main_aircraft(edits), _untaught()
    changes = []
    for edit in reversed(edits):  # since only a photo's last correction takes the last word
        changes.append(_corrected(edit, main, last_words) if edit.for_training else _changes(edit))
    return [
        Step(written - (len(edits) - number) / 1000, edit.summary, its)
        for number, (edit, its) in enumerate(zip(edits, reversed(changes), strict=True))
    ]


def untaught_corrections() -> list[Change]:
    return _by_label([(Subject(digest, is_main=True), label) for digest, label in _untaught().items()], teach=False)


def _untaught() -> dict[str, str]:
    """The corrections that were not added to any dataset, and so are among nobody's edits."""
    taught = set()
    for file in workspace.home("datasets").glob(f"*/{EDITS}"):
        with suppress(ValueError):  # which is reported when its dataset is opened
            for edit in documents.read(file, list[_Edit]):
                taught |= {(Subject(id_).digest, edit.label) for id_ in edit.ids if edit.for_training}
    return {digest: label for digest, label in _corrections().items() if (digest, label) not in taught}


def _main_aircraft(edits: list[_Edit]) -> set[str]:
    """Edits did not say which box was a photo's main one. It is the largest, if that photo's row was corrected."""
    photos, corrected = [Subject(id_) for edit in edits if edit.for_training for id_ in edit.ids], _corrections()
    by_size = sorted((int(boxes.area(box)), p.digest, p.id) for p in photos if (box := p.box) and p.digest in corrected)
    return {*{digest: id_ for _, digest, id_ in by_size}.values(), *(photo.id for photo in photos if not photo.box)}


def _corrected(edit: _Edit, main: set[str], last_words: dict[str, str]) -> list[Change]:
    photos = [Subject(id_, name, id_ in main) for id_, name in zip(edit.ids, edit.names, strict=True)]
    return _by_label(
        [(p, last_words.pop(p.digest, edit.label) if p.is_main else edit.label) for p in photos], teach=True
    )


def _by_label(corrections: list[tuple[Subject, str]], teach: bool) -> list[Change]:
    photos = defaultdict(list)
    for photo, label in corrections:
        photos[label].append(photo)
    return [Correct(some, label, teach) for label, some in photos.items()]


def _corrections() -> dict[str, str]:
    """The class of each photo's main aircraft, by the photo's digest."""
    return documents.read(workspace.home() / "corrections.json", dict[str, str], {})


def _changes(edit: _Edit) -> list[Change]:
    every_copy = list(map(Subject, edit.ids))
    named = list(map(Subject, edit.ids, edit.names))
    match edit.kind:
        case "add":
            return [Add(named, edit.label), BringBack(every_copy)]
        case "label":
            return [Label(every_copy, edit.label, edit.suggested), BringBack(every_copy)]
        case "leave out":
            return [LeaveOut(every_copy)]
        case "leave out copies":
            return [LeaveOut(named)]
        case "approve":
            return [Approve(every_copy), BringBack(every_copy)]
        case "rename":
            return [RenameClass(edit.names[0], edit.label)]
        case "new class":
            return [NewClass(edit.label)]
