"""The folder that is being identified. It belongs to the app, not to a browser tab, so a reload does not disturb it."""

import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from core import workspace
from core.recognition.answer import Answer
from core.recognition.batch import Batch
from core.tasks import Task

Running = tuple[Batch, Task[list[Answer]]]
_lock = threading.Lock()
_current: list[Running] = []


@dataclass(frozen=True)
class Visit:
    """Enough to pick the work up again after a restart; the answers so far are kept by `Batch`."""

    path: str
    model: str
    find: bool
    only: list[str]  # what the ready-made model was narrowed to


def last_visit() -> Visit | None:
    return Visit(**workspace.read_json(_file())) if _file().exists() else None


def run(batch: Batch, visit: Visit) -> Running:
    """Start the batch, unless the same one is under way or done."""
    with _lock:
        if not (_current and _current[0][0].keys == batch.keys and not _current[0][1].error):
            _cancel()
            _current.append((batch, Task(batch.run)))
        workspace.write_json(_file(), asdict(visit))
        return _current[0]


def leave() -> None:
    with _lock:
        _cancel()
        _file().unlink(missing_ok=True)


def _cancel() -> None:
    while _current:
        _current.pop()[1].cancel()


def _file() -> Path:
    return workspace.home() / "identifying.json"
