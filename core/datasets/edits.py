"""The user's changes to a dataset: a list in the workspace, replayed over the files at each scan, and undone by one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pandas as pd
from filelock import FileLock

from .. import words
from ..background.threads import in_order
from ..embeddings.example import Example
from ..errors import UserError
from ..media import photos
from ..media.files import File, FileError
from ..media.listing import Entry
from ..media.photos import Box
from ..storage import documents, workspace
from ..words import MAX_NAME
from . import record
from .layouts.reading import Labelled, Outline
from .reasons import Reason


@dataclass(frozen=True)
class Edit:
    kind: Literal["label", "add", "leave out", "leave out copies", "approve", "rename", "new class"]
    summary: str
    ids: list[str] = field(default_factory=list)  # examples; they are named by content, so moving files loses nothing
    names: list[str] = field(default_factory=list)  # file names beside the ids; for "rename", the old class name
    label: str = ""
    suggested: bool = False  # the label is a model's, so it may teach but never score
    for_training: bool = False


def history(root: Path) -> list[Edit]:
    return documents.read(record.folder(root) / "edits.json", list[Edit], [])


def relabel(root: Path, ids: Sequence[str], label: str, suggested: bool = False) -> None:
    """This also brings back photos that were left out."""
    label = class_name(label)
    _append(root, Edit("label", f"Filed {_photos(ids)} under {label}", list(ids), label=label, suggested=suggested))


def leave_out(root: Path, ids: Sequence[str]) -> None:
    _append(root, Edit("leave out", f"Left out {_photos(ids)}", list(ids)))


def leave_out_copies(root: Path, copies: pd.DataFrame) -> None:
    """By name as well, because exact copies share their id with the one that stays."""
    _append(root, Edit("leave out copies", f"Left out {_photos(copies)}", list(copies["id"]), list(copies["file"])))


def approve(root: Path, ids: Sequence[str]) -> None:
    """The user looked and found nothing wrong: stop pointing at these, and bring them back if they were left out."""
    _append(root, Edit("approve", f"Kept {_photos(ids)}", list(ids)))


def rename(root: Path, old: str, new: str) -> None:
    """Renaming to another class's name merges the two."""
    _append(root, Edit("rename", f"Renamed {old} to {class_name(new)}", names=[old], label=class_name(new)))


def new_class(root: Path, name: str) -> None:
    _append(root, Edit("new class", f"Made the class {class_name(name)}", label=class_name(name)))


def add(root: Path, pictures: Iterable[tuple[File, Box | None]], label: str, for_training: bool = False) -> list[str]:
    """Copy photos into the workspace as examples of `label`. Returns a line for each file that cannot be read."""
    label = class_name(label)

    def keep(picture: tuple[File, Box | None]) -> tuple[str, str]:
        try:
            file = picture[0].loaded()
            photos.decode(file, 64)
        except FileError as error:
            return "", f"{picture[0].name}: {error}"
        with workspace.atomic(_added(root) / (digest := file.digest())) as draft:
            draft.write_bytes(file.read())
        return Example(file, digest, picture[1]).id, file.name

    results = list(in_order(keep, pictures))
    ids, names = [id_ for id_, _ in results if id_], [name for id_, name in results if id_]
    if ids:
        _append(root, Edit("add", f"Added {_photos(ids)} to {label}", ids, names, label, for_training=for_training))
    return [problem for id_, problem in results if not id_]


def undo(root: Path) -> None:
    with FileLock(record.folder(root) / "edits.lock"):
        _write(root, history(root)[:-1])


def class_name(typed: str) -> str:
    name = words.tidy(typed)
    if not 0 < len(name) <= MAX_NAME:
        raise UserError(f"A class needs a name of 1 to {MAX_NAME} characters.")
    return name


def added_photos(root: Path, edits: Sequence[Edit]) -> dict[str, Labelled]:
    """By id. They get their labels when the edits are replayed."""
    added, folder = {}, _added(root)
    for edit in (edit for edit in edits if edit.kind == "add"):
        for id_, name in zip(edit.ids, edit.names, strict=True):
            digest, box = Example.digest_and_box(id_)
            outline = Outline(box) if box else None
            added[id_] = Labelled(Entry(File(name, folder / digest), digest), "", outline=outline)
    return added


def replay(examples: pd.DataFrame, edits: Sequence[Edit]) -> pd.DataFrame:
    """Changes label and reason (for being left out), and adds suggested, for_training and approved."""
    table = examples.assign(suggested=False, for_training=False, approved=False)
    for edit in edits:
        rows = table["id"].isin(edit.ids)
        if edit.kind in ("label", "add"):
            table.loc[rows, ["label", "reason"]] = edit.label, Reason.NONE
            table.loc[rows, "suggested"] = edit.suggested
            table.loc[rows, "approved"] = edit.kind == "label" and not edit.suggested
            table.loc[rows, "for_training"] = edit.for_training or edit.suggested
        elif edit.kind == "leave out":
            table.loc[rows, "reason"] = Reason.BY_USER
        elif edit.kind == "leave out copies":
            table.loc[rows & table["file"].isin(edit.names), "reason"] = Reason.BY_USER
        elif edit.kind == "approve":
            table.loc[rows, "approved"] = True
            table.loc[rows & (table["reason"] == Reason.BY_USER) & (table["label"] != ""), "reason"] = Reason.NONE
        elif edit.kind == "rename":
            meant = {words.same_name(edit.names[0]), words.same_name(edit.label)}
            spellings = [name for name in table["label"].unique() if words.same_name(name) in meant]
            table.loc[table["label"].isin(spellings), "label"] = edit.label
    return table.assign(
        label=table["label"].map(words.commonest_spellings(Counter(table["label"].tolist()))).astype(str)
    )


def named_classes(edits: Sequence[Edit]) -> list[str]:
    """The classes that were made by name, which may have no photos yet."""
    names: list[str] = []
    for edit in edits:
        if edit.kind == "new class":
            names.append(edit.label)
        elif edit.kind == "rename":
            names = [edit.label if name == edit.names[0] else name for name in names]
    return list(dict.fromkeys(names))


def _photos(things: Sequence[str] | pd.DataFrame) -> str:
    return words.count(len(things), "photo")


def _added(root: Path) -> Path:
    (folder := record.folder(root) / "added").mkdir(exist_ok=True)
    return folder


def _append(root: Path, edit: Edit) -> None:
    with FileLock(record.folder(root) / "edits.lock"):
        _write(root, [*history(root), edit])


def _write(root: Path, edits: list[Edit]) -> None:
    documents.write(record.folder(root) / "edits.json", edits)
