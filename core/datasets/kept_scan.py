"""A scan, and its copy in the workspace, which spares a large dataset most of the work of opening it again."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..media.files import File
from ..storage import documents, workspace
from .copies import Copies
from .layouts.offers import Offer

FILE = "scan.parquet"  # in the dataset's folder in the workspace
Location = tuple[str, str, str]  # a file's name, the bytes of its path, and its name in a zip


@dataclass(frozen=True)
class Scan:
    key: str  # stands for everything that it was made from
    table: pd.DataFrame  # a row for each example; each has a Reason
    copies: Copies
    unused: list[tuple[File, str]]
    notes: list[str]
    folders: dict[str, int]  # when each was last changed
    offers: list[Offer]  # the ways to read it, the one in use first


def change_times(root: Path, folders: Iterable[str]) -> dict[str, int]:
    names = ["", *folders] if root.is_dir() else [""]
    return {name: (root / name).stat().st_mtime_ns if (root / name).exists() else 0 for name in names}


def keep(folder: Path, scan: Scan) -> None:
    _, paths, members = zip(*map(_location, scan.table["source"]), strict=True)
    stored = scan.table.drop(columns="source").assign(path=paths, member=members)
    stored.attrs = {
        "key": scan.key,
        "copies": [scan.copies.same.tolist(), scan.copies.near.tolist()],
        "unused": [(_location(file), reason) for file, reason in scan.unused],
        "notes": scan.notes,
        "offers": documents.encode(scan.offers).decode(),
        "folders": list(scan.folders),
    }
    with workspace.atomic(folder / FILE) as draft:
        stored.to_parquet(draft)


def kept(root: Path, folder: Path, key: str) -> Scan | None:
    try:
        table = pd.read_parquet(folder / FILE)
    except (OSError, ValueError):
        return None
    about, table.attrs = table.attrs, {}
    if about["key"] != key:
        return None
    locations = zip(table["file"].tolist(), table.pop("path").tolist(), table.pop("member").tolist(), strict=True)
    table.insert(2, "source", pd.Series([_source(*location) for location in locations], dtype=object))
    table["box"] = pd.Series([None if box is None else tuple(box.tolist()) for box in table["box"]], dtype=object)
    copies = Copies(*(np.array(pairs, int).reshape(-1, 2) for pairs in about["copies"]))
    unused = [(_source(*location), reason) for location, reason in about["unused"]]
    offers = documents.decode(about["offers"].encode(), list[Offer])
    return Scan(key, table, copies, unused, about["notes"], change_times(root, about["folders"]), offers)


def first_photo(folder: Path) -> tuple[File, str]:
    """Of the kept scan, with its digest."""
    file, path, member, digest = pd.read_parquet(folder / FILE, columns=["file", "path", "member", "digest"]).iloc[0]
    return _source(file, path, member), digest


def _location(file: File) -> Location:
    return file.name, os.fsencode(str(file.content)).decode("latin-1"), file.member


def _source(name: str, path: str, member: str) -> File:
    return File(name, Path(os.fsdecode(path.encode("latin-1"))), member)
