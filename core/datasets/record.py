"""What the workspace remembers about each dataset. Nothing is ever written beside the user's photos."""

import hashlib
from dataclasses import asdict
from pathlib import Path

from core import workspace
from core.datasets.split import Plan

MAX_RECENT = 8


def folder(root: Path) -> Path:
    return workspace.home("datasets", hashlib.sha256(ascii(str(root)).encode()).hexdigest()[:16])


def plan(root: Path) -> Plan:
    file = folder(root) / "plan.json"
    return Plan(**workspace.read_json(file)) if file.exists() else Plan()


def set_plan(root: Path, new: Plan) -> None:
    workspace.write_json(folder(root) / "plan.json", asdict(new))


def title(root: Path) -> str:
    """The name that it was given on the page, if it was made there."""
    return _text(root, "title")


def set_title(root: Path, text: str) -> None:
    workspace.write_json(folder(root) / "title.json", text)


def label_column(root: Path) -> str:
    """The column of its table that the user chose for the classes, if they had to."""
    return _text(root, "label-column")


def set_label_column(root: Path, heading: str) -> None:
    workspace.write_json(folder(root) / "label-column.json", heading)


def _text(root: Path, name: str) -> str:
    file = folder(root) / f"{name}.json"
    return str(workspace.read_json(file)) if file.exists() else ""


def parts(root: Path, made_by: Plan) -> dict[str, str]:
    """The part that each example was given under this plan, so that later changes never move it."""
    file = _parts_file(root, made_by)
    return workspace.read_json(file) if file.exists() else {}


def set_parts(root: Path, made_by: Plan, by_id: dict[str, str]) -> None:
    workspace.write_json(_parts_file(root, made_by), by_id)


def _parts_file(root: Path, made_by: Plan) -> Path:
    return folder(root) / f"split-{made_by.validation:.3f}-{made_by.test:.3f}-{made_by.seed}.json"


def recent() -> list[Path]:
    """Newest first, and only those that are still there."""
    file = workspace.home() / "recent.json"
    return [Path(path) for path in workspace.read_json(file) if Path(path).exists()] if file.exists() else []


def remember(root: Path) -> None:
    paths = dict.fromkeys(map(str, [root, *recent()]))
    workspace.write_json(workspace.home() / "recent.json", list(paths)[:MAX_RECENT])
