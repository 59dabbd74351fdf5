"""Datasets that live in the workspace, because they were dropped on the page or made there."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from .. import words
from ..errors import UserError
from ..media.files import ZIP_SUFFIXES, File, close_zips, safe_name
from ..storage import workspace
from . import places, record, upgrade

CORRECTIONS = "Photos I corrected"
BLANK = "My classes"


def blank() -> Path:
    """A dataset with no files of its own: photos come to it as steps. One that is still untouched serves again."""
    for root in every():
        history = record.ledger(root).history
        if root != corrections() and root.is_dir() and not (any(root.iterdir()) or history.done or history.undone):
            return root
    return _named(workspace.home("own", workspace.new_id()).resolve(), BLANK)


def corrections() -> Path:
    """Where corrections go when the model has no dataset of its own. It exists once a photo has joined it."""
    return workspace.home().resolve() / upgrade.CORRECTIONS


def is_managed(root: Path) -> bool:
    return root.parent == workspace.home("own").resolve()


def every() -> list[Path]:
    """Newest first. They are offered however old they are, since no path that the user knows leads to them."""
    return sorted(workspace.home("own").resolve().glob("[!.]*"), reverse=True)


def delete(root: Path) -> None:
    """The app's copy and its steps. Models that learned from it stay."""
    assert is_managed(root)
    if root.is_dir():
        shutil.rmtree(root)
    else:
        close_zips()
        root.unlink(missing_ok=True)
    places.forget(places.id_of(root))


def keep_dropped(files: Sequence[File]) -> Path:
    """A zip, or the files of a folder with their paths, as a dataset that is still there tomorrow."""
    root = workspace.home("own").resolve() / workspace.new_id()
    if len(files) == 1 and files[0].suffix in ZIP_SUFFIXES:
        root = root.with_suffix(".zip")
        with workspace.atomic(root) as draft:
            draft.write_bytes(_content(files[0]))
        return _named(root, files[0].name.rpartition("/")[2][: -len(files[0].suffix)])
    if any(file.suffix in ZIP_SUFFIXES for file in files if "/" not in file.name):
        raise UserError("Drop one zip at a time, with nothing beside it.")
    paths = [[part for part in file.name.replace("\\", "/").split("/") if part.strip(".")] for file in files]
    with workspace.atomic(root) as draft:
        for file, parts in zip(files, paths, strict=True):
            target = draft.joinpath(*map(safe_name, parts or ["photo"]))
            target.parent.mkdir(parents=True, exist_ok=True)
            while target.exists():
                target = target.with_stem(f"{target.stem} again")
            target.write_bytes(_content(file))
    tops = {parts[0] if len(parts) > 1 else "" for parts in paths}
    return _named(root, (tops.pop() if len(tops) == 1 else "") or "Dropped photos")


def _named(root: Path, wanted: str) -> Path:
    record.start_title(root, words.free_name(wanted, [CORRECTIONS, *map(record.title, every())]))
    return root


def _content(file: File) -> bytes:
    """Whatever its size: the scan says what is wrong with a file."""
    assert isinstance(file.content, bytes)
    return file.content
