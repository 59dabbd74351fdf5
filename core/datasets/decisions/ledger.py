"""A dataset's steps on disk. Every page and process reads and writes them here."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from ...errors import UserError
from ...storage import documents
from . import format1
from .steps import Change, History, Step

FORMAT = 2
NOTHING_YET = History([], [])


@dataclass(frozen=True)
class _Heading:
    format: int


@dataclass(frozen=True)
class _Stored(_Heading):
    done: list[Step]
    undone: list[Step]


@dataclass(frozen=True)
class Ledger:
    folder: Path  # the dataset's own in the workspace

    @property
    def history(self) -> History:
        for file in (self._file, self.folder / format1.EDITS):
            if file.exists():
                stat = file.stat()
                return _read(file, stat.st_mtime_ns, stat.st_size, stat.st_ino)
        return NOTHING_YET

    def record(self, summary: str, *changes: Change) -> bool:
        """Whether that was a step: the same changes twice running, as from a double click, are one."""
        with self._locked() as history:
            last = history.done[-1] if history.done else Step(0, "", [])
            if not changes or last.changes == list(changes):
                return False
            latest = max(step.at for step in (last, *history.undone))
            self._write([*history.done, Step(max(time.time(), latest + 0.001), summary, list(changes))], [])
            return True

    def undo(self, at: float) -> None:
        """Only if that is still the last step, so that nothing is undone unseen by a second click or an old tab."""
        with self._locked() as history:
            if history.done and history.done[-1].at == at:
                self._write(history.done[:-1], [*history.undone, history.done[-1]])

    def redo(self, at: float) -> None:
        with self._locked() as history:
            if history.undone and history.undone[-1].at == at:
                self._write([*history.done, history.undone[-1]], history.undone[:-1])

    def added(self, digest: str) -> Path:
        """Where the copy of an added photo is kept. It outlasts its step, because a model may have learned from it."""
        return self.folder / "added" / digest

    @property
    def _file(self) -> Path:
        return self.folder / "decisions.json"

    @contextmanager
    def _locked(self) -> Iterator[History]:
        with FileLock(self.folder / "decisions.lock"):
            yield self.history

    def _write(self, done: list[Step], undone: list[Step]) -> None:
        documents.write(self._file, _Stored(FORMAT, done, undone))


@lru_cache(maxsize=64)
def _read(file: Path, *stamp: int) -> History:
    try:
        if file.name == format1.EDITS:
            return History(format1.steps(file), [])
        if documents.convert(plain := documents.read(file, dict), _Heading).format > FORMAT:
            raise UserError("A newer Planespotter has changed this dataset. Update the app to use it.")
        stored: _Stored = documents.convert(plain, _Stored)
        return History(stored.done, stored.undone)
    except ValueError as error:
        raise UserError(
            f"The record of your changes, {file}, is damaged. Restore it from a backup, or delete it to start afresh."
        ) from error
