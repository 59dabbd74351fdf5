"""Where things are kept on disk, and how they get there whole or not at all."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import platformdirs

APP_NAME = "planespotter"


def home(*parts: str) -> Path:
    """A folder of the workspace, which holds what the user would miss: models, runs, what was read from photos."""
    return _folder(os.environ.get("PLANESPOTTER_HOME") or platformdirs.user_data_dir(APP_NAME, False), parts)


def cache(*parts: str) -> Path:
    """A folder for what can be downloaded or built again."""
    return _folder(os.environ.get("PLANESPOTTER_CACHE") or platformdirs.user_cache_dir(APP_NAME, False), parts)


def _folder(root: str, parts: tuple[str, ...]) -> Path:
    folder = Path(root, *parts).expanduser().absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def new_id() -> str:
    """A folder name that sorts by time of creation. Users' own words never become paths."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{uuid.uuid4().hex[:4]}"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path to fill, as a file or a folder; it becomes `target` only if the block ends well."""
    draft = target.with_name(f".{uuid.uuid4().hex[:8]}-{target.name}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def write_json(target: Path, value: object) -> None:
    with atomic(target) as draft:
        draft.write_text(json.dumps(value, indent=1), encoding="utf-8")


def read_json(source: Path) -> Any:
    return json.loads(source.read_bytes())
