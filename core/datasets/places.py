"""Each dataset has a lasting id, which names its folder in the workspace. This is where each was last seen."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from ..errors import UserError
from ..progress import OnProgress, quietly
from ..storage import documents, workspace
from . import recognising, upgrade


@dataclass(frozen=True)
class Place:
    path: Path  # relative for one inside the workspace, so that the workspace can be moved or copied
    former: list[Path] = field(default_factory=list)
    opened: float = 0  # when the user last worked on it

    @property
    def root(self) -> Path:
        return workspace.home().resolve() / self.path


def every() -> dict[str, Place]:
    """By id."""
    if not _file().exists():
        with _changing():
            pass
    stat = _file().stat()
    return _read(_file(), stat.st_mtime_ns, stat.st_size, stat.st_ino)


def folder(id_: str) -> Path:
    return workspace.home("datasets", id_)


def id_of(root: Path) -> str:
    """Of the dataset that is there. At a new path, it may be one that has moved, which is known by its photos."""
    if known := _at(path := _stored(root), every()):
        return known
    first = first_id(root)
    is_from_before_ids = first not in every() and any((workspace.home("datasets") / first).glob("*.json"))
    moved = None if is_from_before_ids or not path.is_absolute() else _moved_to(root)
    with _changing() as places:
        if known := _at(path, places):  # somebody else was quicker
            return known
        id_ = moved or (workspace.new_id() if first in places else first)
        _put(places, id_, path)
        return id_


def first_id(root: Path) -> str:
    """The id that a dataset gets when it is first seen there, if that is free. Up to 0.3.0 there was no other."""
    return hashlib.sha256(ascii(str(root)).encode()).hexdigest()[:16]


def now_at(id_: str, then_at: Path) -> Path | None:
    """Where a dataset was last seen; None if it has been deleted. What 0.3.0 stored has no id, only the path."""
    place = every().get(id_ or first_id(then_at))
    return place.root if place else then_at if then_at.exists() else None


def move(id_: str, root: Path) -> None:
    """The user says where it went."""
    other = _at(path := _stored(root), every())
    if other not in (None, id_) and (not path.is_absolute() or recognising.has_decisions(folder(str(other)))):
        raise UserError(f"{root} is another dataset, with changes of its own. Choose the folder that was moved.")
    if not recognising.shares_photos(root, folder(id_)):
        raise UserError(f"None of its photos was found in {root}. Choose the folder that was moved.")
    with _changing() as places:
        if other and other != id_:  # it stays, unseen, for the sake of any model that learned from it
            places[other] = replace(places[other], opened=0)
        _put(places, id_, path)


def part_if_replaced(root: Path, on_progress: OnProgress = quietly) -> None:
    """If none of its photos is left there, and others are, the dataset counts as lost and they begin a new one."""
    if _stored(root).is_absolute() and recognising.is_replaced(root, folder(id_ := id_of(root)), on_progress):
        with _changing() as places:
            places[id_] = replace(places[id_], path=root.with_name(f"{root.name} (earlier)"))


def touch(id_: str) -> None:
    """Make it the most recent."""
    latest = max(place.opened for place in every().values())
    if not every()[id_].opened or every()[id_].opened < latest:
        with _changing() as places:
            places[id_] = replace(places[id_], opened=max(time.time(), latest + 0.001))


def forget(id_: str) -> None:
    with _changing() as places:
        places.pop(id_, None)
    workspace.discard(folder(id_))


def _at(path: Path, places: dict[str, Place]) -> str | None:
    """Of several, the last to come there."""
    return next((id_ for id_ in reversed(places) if places[id_].path == path), None)


def _put(places: dict[str, Place], id_: str, path: Path) -> None:
    before = places.pop(id_, Place(path))
    places[id_] = replace(before, path=path, former=[one for one in (*before.former, before.path) if one != path])


def _moved_to(root: Path) -> str | None:
    """One that is still in its place has only been copied, unless it has been here before, as on a second drive."""
    outside = {id_: place for id_, place in every().items() if place.path.is_absolute()}
    if not outside or not (sample := recognising.sample(root)):
        return None
    for id_, place in sorted(outside.items(), key=lambda item: -item[1].opened):
        known = recognising.digests(folder(id_))
        if sample.is_of(known) and (root in place.former or not recognising.sample(place.root).is_of(known)):
            return id_
    return None


def _stored(root: Path) -> Path:
    home = workspace.home().resolve()
    is_ours = any(root.is_relative_to(home / name) for name in upgrade.INSIDE)
    return root.relative_to(home) if is_ours else root


def _file() -> Path:
    return workspace.home("datasets") / "places.json"


@lru_cache(maxsize=1)
def _read(file: Path, *stamp: int) -> dict[str, Place]:
    return documents.read(file, dict[str, Place])


@contextmanager
def _changing() -> Iterator[dict[str, Place]]:
    with FileLock(_file().with_suffix(".lock")):
        if _file().exists():
            places = documents.read(_file(), dict[str, Place])
        else:
            places = {id_: Place(path, opened=rank) for id_, (path, rank) in upgrade.from_format_1(first_id).items()}
        yield places
        documents.write(_file(), places)
