"""Photos on their way from the browser to a class. They get there whatever the user does meanwhile."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..datasets import opening
from ..errors import UserError
from ..media.files import MAX_BYTES, File
from ..media.listing import Entry, printable
from ..media.selection import without_clutter
from . import edits


@dataclass(frozen=True)
class Target:
    root: Path
    label: str


_tickets: dict[Target, str] = {}
_under_way: list[Target] = []


def ticket(target: Target) -> str:
    """What the browser sends with a drop. It cannot be guessed, so only the page that drew the class can add to it."""
    return _tickets.setdefault(target, secrets.token_urlsafe())


def under_way(root: Path) -> list[str]:
    """The classes of this dataset that are waiting for photos."""
    return list(dict.fromkeys(target.label for target in list(_under_way) if target.root == root))


@dataclass(frozen=True)
class Arrival:
    target: Target
    began: float

    def add(self, body: BinaryIO) -> None:
        """`body` is a line of JSON with each file's name and size, and then the files, end to end."""
        if not self.target.root.exists():
            raise UserError("Nothing was added, because that dataset has been deleted or moved.")
        dataset = opening.now(self.target.root)
        edits.add(dataset, _files(body), dataset.history.renamed(self.target.label, self.began))


@contextmanager
def arriving(shown: str) -> Iterator[Arrival]:
    if not (target := next((target for target, issued in list(_tickets.items()) if issued == shown), None)):
        raise UserError("The app has been restarted. Reload the page, and drop the photos again.")
    _under_way.append(target)
    try:
        yield Arrival(target, time.time())
    finally:
        _under_way.remove(target)


def _files(body: BinaryIO) -> Iterator[File]:
    listed = [(Entry(File(printable(name), b""), ""), size) for name, size in json.loads(body.readline())]
    wanted, start = set(map(id, without_clutter([entry for entry, _ in listed]))), body.tell()
    for entry, size in listed:
        if id(entry) in wanted:
            body.seek(start)
            yield File(entry.file.name, body.read(min(size, MAX_BYTES + 1)))
        start += size
