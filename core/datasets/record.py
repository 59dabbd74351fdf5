"""What the workspace remembers about each dataset. Nothing is ever written beside the user's photos.

Its name, split and reading start from a file each, and follow the user's steps from there.
"""

from pathlib import Path

from ..storage import documents
from . import places
from .decisions.ledger import Ledger
from .decisions.steps import SetPlan, SetReading, SetTitle
from .split import Plan

MAX_RECENT = 8


def folder(root: Path) -> Path:
    return places.folder(places.id_of(root))


def ledger(root: Path) -> Ledger:
    return Ledger(folder(root))


def plan(root: Path) -> Plan:
    change = ledger(root).history.last(SetPlan)
    return change.plan if change else documents.read(folder(root) / "plan.json", Plan, Plan())


def title(root: Path) -> str:
    """The name that it was given on the page, if any."""
    change = ledger(root).history.last(SetTitle)
    return change.title if change else _text(root, "title")


def start_title(root: Path, text: str) -> None:
    documents.write(folder(root) / "title.json", text)


def reading(root: Path) -> str | None:
    """The key of the reading that the user chose; "" for the best; None before the first scan."""
    change = ledger(root).history.last(SetReading)
    return change.key if change else documents.read(folder(root) / "reading.json", str, None)


def start_reading(root: Path, key: str) -> None:
    documents.write(folder(root) / "reading.json", key)


def label_column(root: Path) -> str:
    """What releases up to 0.3.0 stored in place of a reading."""
    return _text(root, "label-column")


def has_split(root: Path) -> bool:
    return any(folder(root).glob("split-*.json"))


def _text(root: Path, name: str) -> str:
    return documents.read(folder(root) / f"{name}.json", str, "")


def parts(root: Path, made_by: Plan) -> dict[str, str]:
    """The part that each example was given under this plan, so that later changes never move it."""
    return documents.read(_parts_file(root, made_by), dict[str, str], {})


def set_parts(root: Path, made_by: Plan, by_id: dict[str, str]) -> None:
    documents.write(_parts_file(root, made_by), by_id)


def forget_parts(root: Path, ids: set[str]) -> None:
    for file in folder(root).glob("split-*.json"):
        if not ids.isdisjoint(by_id := documents.read(file, dict[str, str])):
            documents.write(file, {id_: part for id_, part in by_id.items() if id_ not in ids})


def _parts_file(root: Path, made_by: Plan) -> Path:
    return folder(root) / f"split-{made_by.validation:.3f}-{made_by.test:.3f}-{made_by.seed}.json"


def recent() -> list[Path]:
    """Newest first, and only those that are still there."""
    return [root for root in _opened() if root.exists()][:MAX_RECENT]


def lost() -> list[Path]:
    """Recent ones that are lost, and have changes that would be missed."""
    return [root for root in _opened()[:MAX_RECENT] if is_lost(root) and ledger(root).history.done]


def is_lost(root: Path) -> bool:
    """Whether it is a dataset that was there, and now is not."""
    return not root.exists() and root in _opened()


def last_opened() -> Path | None:
    """Even if it is lost, so that the user is asked where it went."""
    return next((root for root in _opened() if root.exists() or root in lost()), None)


def remember(root: Path) -> None:
    places.touch(places.id_of(root))


def _opened() -> list[Path]:
    in_order = sorted(places.every().values(), key=lambda place: -place.opened)
    return list(dict.fromkeys(place.root for place in in_order if place.opened))
