"""Whether a folder is a dataset that was seen somewhere else, judged by the content of a few of its photos."""

import random
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import UserError
from ..media.files import FileError
from ..media.listing import list_files
from ..progress import OnProgress, quietly
from ..storage import documents
from .decisions.ledger import Ledger
from .kept_scan import first_photo
from .survey import Survey, survey

SAMPLE_SIZE = 24
LEAST_KNOWN = 1 / 3  # of the photos that are there, since some may be new, and masks are never examples
LEAST_FOUND = 0.6  # of the photos that it had, so that a part of it is not taken for the whole


@dataclass(frozen=True)
class Sample:
    digests: list[str]
    photos: int  # that they were drawn from

    def __bool__(self) -> bool:
        return bool(self.digests)

    def is_of(self, known: set[str]) -> bool:
        share = sum(digest in known for digest in self.digests) / max(len(self.digests), 1)
        return share >= LEAST_KNOWN and share * self.photos >= LEAST_FOUND * len(known)


def sample(root: Path) -> Sample:
    try:
        photos = list_files(root).photos
    except (UserError, OSError):
        photos = []
    digests = []
    for entry in random.Random(0).sample(photos, min(SAMPLE_SIZE, len(photos))):
        with suppress(FileError):
            digests.append(entry.file.digest())
    return Sample(digests, len(photos))


def digests(folder: Path) -> set[str]:
    """Of the files that the dataset with this folder in the workspace had at its last scan, or else in its splits."""
    try:
        ids = pd.read_parquet(folder / "scan.parquet", columns=["digest"])["digest"].tolist()
    except (OSError, ValueError):
        ids = [id_ for file in folder.glob("split-*.json") for id_ in documents.read(file, dict[str, str])]
    return {id_.partition("@")[0] for id_ in ids} - {file.name for file in folder.glob("added/*")}


def shares_photos(root: Path, folder: Path, on_progress: OnProgress = quietly) -> bool:
    """Whether any one photo of that dataset is there. Also true where nothing is known to compare them with."""
    if not (known := digests(folder)):
        return True
    listed = list_files(root).photos
    with suppress(FileError):
        if any(entry.file.digest() in known for entry in listed[:: len(listed) // 3 + 1]):
            return True
    return any(isinstance(one, Survey) and one.digest in known for one in survey(listed, on_progress))


def is_replaced(root: Path, folder: Path, on_progress: OnProgress) -> bool:
    """Whether other photos have taken the place of a dataset of whose own the user has said something."""
    if not any(hasattr(change, "photos") for _, change in Ledger(folder).history.in_force):
        return False
    with suppress(OSError, ValueError, FileError):  # the usual case, at the cost of reading one photo
        file, digest = first_photo(folder)
        if file.digest() == digest and Path(file.location).is_relative_to(root):
            return False
    return bool(list_files(root).photos) and not shares_photos(root, folder, on_progress)


def has_decisions(folder: Path) -> bool:
    return bool(Ledger(folder).history.done)
