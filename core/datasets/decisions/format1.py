"""Reads what releases up to 0.3.0 stored: a list of edits for each dataset, and one file of corrections for all.

Those files are left as they are. A dataset's next step writes its whole history in today's format, which then counts.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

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
    edits, corrections, written = documents.read(file, list[_Edit]), _corrections(), file.stat().st_mtime
    return [
        Step(written - (len(edits) - number) / 1000, edit.summary, _changes(edit, corrections))
        for number, edit in enumerate(edits)
    ]


def untaught_corrections() -> list[Change]:
    """Those that were not added to any dataset, and so are among nobody's edits."""
    taught, by_label = set(), defaultdict(list)
    for file in workspace.home("datasets").glob(f"*/{EDITS}"):
        with suppress(ValueError):  # which is reported when its dataset is opened
            for edit in documents.read(file, list[_Edit]):
                taught |= {(Subject(id_).digest, edit.label) for id_ in edit.ids if edit.for_training}
    for digest, label in _corrections().items():
        if (digest, label) not in taught:
            by_label[label].append(Subject(digest, is_main=True))
    return [Correct(photos, label) for label, photos in by_label.items()]


def _corrections() -> dict[str, str]:
    """The class of each photo's main aircraft, by the photo's digest."""
    return documents.read(workspace.home() / "corrections.json", dict[str, str], {})


def _changes(edit: _Edit, corrections: dict[str, str]) -> list[Change]:
    every_copy = list(map(Subject, edit.ids))
    named = list(map(Subject, edit.ids, edit.names))
    match edit.kind:
        case "add" if edit.for_training:
            photos = [Subject(p.id, p.file, not p.box or corrections.get(p.digest) == edit.label) for p in named]
            return [Correct(photos, edit.label, teach=True)]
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
