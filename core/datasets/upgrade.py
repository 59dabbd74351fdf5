"""Format 1 (releases up to 0.3.0) knew each dataset by the hash of its path, and kept no list of them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from .. import words
from ..errors import UserError
from ..storage import documents, workspace
from .decisions import format1
from .decisions.ledger import Ledger

INSIDE = ("own", "built-in")  # the folders of the workspace that hold datasets
CORRECTIONS = Path("own/corrections")
DAMAGE = (OSError, ValueError, LookupError, TypeError, UserError)


def from_format_1(id_at: Callable[[Path], str]) -> dict[str, tuple[Path, int]]:
    """By id, each dataset's path and its rank among the recent ones (0 if it was not). It is safe to run again.

    The workspace may have been moved since, so the places where it has been are gathered from the paths in it.
    """
    home, datasets = workspace.home().resolve(), workspace.home("datasets")
    recent: list[Path] = []
    with suppress(*DAMAGE):
        recent = documents.read(home / "recent.json", list[Path], [])
    mentioned = {*recent, *_mentioned(home)}
    homes = {up.parent for path in mentioned for up in path.parents if up.name in (*INSIDE, "datasets")} | {home}
    inside = [path.relative_to(home) for path in (*home.glob("own/[!.]*"), *home.glob("built-in/*/*"))]
    found = {}
    for path in inside:
        roots = [old / path for old in sorted(homes) if (datasets / id_at(old / path)).is_dir()]
        if roots:  # if 0.3.0 was run after a move, it began an empty record beside the real one
            root = max(roots, key=lambda root: _weight(datasets / id_at(root)))
            found[id_at(root)] = (path, max(_rank(one, recent) for one in roots))
    ours = {old / path for old in homes for path in inside}
    for root in {up for path in mentioned for up in (path, *path.parents)} - ours:
        if root in recent or (datasets / id_at(root)).is_dir():
            found[id_at(root)] = (root, _rank(root, recent))
    _number_titles(sorted(found, key=lambda id_: found[id_][0]))
    with suppress(*DAMAGE):
        if changes := format1.untaught_corrections():
            id_ = next((id_ for id_, (path, _) in found.items() if path == CORRECTIONS), id_at(home / CORRECTIONS))
            found.setdefault(id_, (CORRECTIONS, 0))
            Ledger(workspace.home("datasets", id_)).record("Noted your earlier corrections", *changes)
    return found


def _mentioned(home: Path) -> Iterator[Path]:
    for file in home.glob("models/*/model.json"):
        with suppress(*DAMAGE):
            if path := documents.read(file, dict)["training"]["dataset"]:
                yield Path(path)
    for file in home.glob("datasets/*/scan.parquet"):
        with suppress(*DAMAGE):
            paths = pd.read_parquet(file, columns=["path"])["path"]
            yield from (Path(os.fsdecode(path.encode("latin-1"))) for path in (paths.iloc[0], paths.iloc[-1]))


def _rank(root: Path, recent: list[Path]) -> int:
    return len(recent) - recent.index(root) if root in recent else 0


def _weight(folder: Path) -> int:
    return sum(file.stat().st_size for file in (folder / format1.EDITS, folder / "title.json") if file.exists())


def _number_titles(ids: list[str]) -> None:
    """Every dataset that was made in the app had the same one."""
    taken: list[str] = []
    for file in (workspace.home("datasets") / id_ / "title.json" for id_ in ids):
        with suppress(*DAMAGE):
            taken.append(free := words.free_name(title := documents.read(file, str), taken))
            if free != title:
                documents.write(file, free)
