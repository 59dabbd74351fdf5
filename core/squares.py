"""The networks' view of photos that are slow to decode, kept from the dataset check so that each is decoded once."""

import math

import numpy as np

from core import photos, workspace
from core.files import File
from core.networks.published import SIDE
from core.store import Store

# Unlike JPEG, these cannot be decoded at a smaller size.
SLOW_SUFFIXES = frozenset(".png .webp .avif .heic .heif .hif .tif .tiff".split())
SLOW_PIXELS = 2_000_000
MOST_BYTES = 2e9  # about 13,000 photos


def may_be_slow(file: File) -> bool:
    return file.suffix in SLOW_SUFFIXES


def keep(digest: str, photo: photos.Photo) -> None:
    """The photo must have been decoded at `photos.WORKING_SIDE`, as it is for training."""
    if math.prod(photo.size) >= SLOW_PIXELS and not _is_full():
        _store().put({digest: photos.squash(photo.image, SIDE).tobytes()})


def kept(digest: str) -> np.ndarray | None:
    content = _store().get([digest]).get(digest)
    return np.frombuffer(content, np.uint8).reshape(SIDE, SIDE, 3) if content else None


def make_room() -> None:
    if _is_full():
        workspace.discard(_store().file)


def _is_full() -> bool:
    return _store().size > MOST_BYTES


def _store() -> Store:
    return Store(f"squares-{SIDE}")
