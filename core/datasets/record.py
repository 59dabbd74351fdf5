"""What the workspace remembers about each dataset. Nothing is ever written beside the user's photos."""

import hashlib
from pathlib import Path

from ..storage import documents, workspace
from .split import Plan

MAX_RECENT = 8


def folder(root: Path) -> Path:
    return workspace.home("datasets", hashlib.sha256(ascii(str(root)).encode()).hexdigest()[:16])


def plan(root: Path) -> Plan:
    return documents.read(folder(root) / "plan.json", Plan, Plan())


def set_plan(root: Path, new: Plan) -> None:
    documents.write(folder(root) / "plan.json", new)


def title(root: Path) -> str:
    """The name that it was given on the page, if it was made there."""
    return _text(root, "title")


def set_title(root: Path, text: str) -> None:
    documents.write(folder(root) / "title.json", text)


def reading(root: Path) -> str | None:
    """The key of the reading that the user chose; "" for the best; None before the first scan."""
    return documents.read(folder(root) / "reading.json", str, None)


def set_reading(root: Path, key: str) -> None:
    documents.write(folder(root) / "reading.json", key)


def label_column(root: Path) -> str:
    """What releases up to 0.3.0 stored in place of a reading."""
    return _text(root, "label-column")


def has_edits(root: Path) -> bool:
    return bool(documents.read(folder(root) / "edits.json", list, []))


def has_split(root: Path) -> bool:
    return any(folder(root).glob("split-*.json"))


def _text(root: Path, name: str) -> str:
    return documents.read(folder(root) / f"{name}.json", str, "")


def parts(root: Path, made_by: Plan) -> dict[str, str]:
    """The part that each example was given under this plan, so that later changes never move it."""
    return documents.read(_parts_file(root, made_by), dict[str, str], {})


def set_parts(root: Path, made_by: Plan, by_id: dict[str, str]) -> None:
    documents.write(_parts_file(root, made_by), by_id)


def _parts_file(root: Path, made_by: Plan) -> Path:
    return folder(root) / f"split-{made_by.validation:.3f}-{made_by.test:.3f}-{made_by.seed}.json"


def recent() -> list[Path]:
    """Newest first, and only those that are still there."""
    return list(filter(Path.exists, documents.read(workspace.home() / "recent.json", list[Path], [])))


def remember(root: Path) -> None:
    paths = dict.fromkeys([root, *recent()])
    documents.write(workspace.home() / "recent.json", list(paths)[:MAX_RECENT])
