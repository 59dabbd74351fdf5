"""Where things are kept on disk, and how they get there whole or not at all."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import platformdirs
import psutil

APP_NAME = "planespotter"
DRAFTS = f".{'[0-9a-f]' * 8}-*"
LOADED = ".loaded-"  # then its process number: a model that a program is using straight from a file
ABANDONED_AFTER = 24 * 3600  # seconds
PAUSES = (0.01, 0.05, 0.2, 0.5, 1) if os.name == "nt" else ()  # seconds between tries at a file that is in use

Result = TypeVar("Result")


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
        _flush(draft)
        retry_if_locked(lambda: draft.replace(target))
    finally:
        discard(draft)


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder that is cleared away in the end, even if its process is killed."""
    with tempfile.TemporaryDirectory(dir=cache("scratch"), ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def sweep() -> None:
    """Clear away what killed processes were writing or using."""
    for left in (*home().glob(f"*/{DRAFTS}"), *cache("networks").glob(DRAFTS), *cache("scratch").iterdir()):
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > ABANDONED_AFTER:
                discard(left)
    for loaded in home().glob(f"models/{LOADED}*"):
        if not psutil.pid_exists(int(loaded.name.removeprefix(LOADED).partition("-")[0])):
            discard(loaded)


def discard(path: Path) -> None:
    """Delete a file or folder of our own, as far as that can be done just now."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def retry_if_locked(action: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file while anyone reads it, a virus scanner included, and the other way round."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _flush(draft: Path) -> None:
    """Or else a power cut could leave the new name on an empty file."""
    for file in draft.iterdir() if draft.is_dir() else [draft]:
        if file.is_file():
            with file.open("r+b") as opened:
                os.fsync(opened.fileno())
