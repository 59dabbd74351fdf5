"""The folder that was being identified, so that the app can go on with it after a reload or a restart."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..models import ready_made
from ..models.choice import Choice
from ..storage import documents, workspace


@dataclass(frozen=True)
class LastFolder(Choice):
    path: str


def recall() -> LastFolder | None:
    last: LastFolder | None = documents.read(_file(), LastFolder, None)
    # A stored id of the ready-made model may have a version after it.
    return replace(last, model=ready_made.ID) if last and last.model.startswith(ready_made.ID) else last


def remember(path: str, choice: Choice) -> None:
    if (last := LastFolder(**asdict(choice), path=path)) != recall():
        documents.write(_file(), last)


def forget() -> None:
    _file().unlink(missing_ok=True)


def _file() -> Path:
    return workspace.home() / "identifying.json"
