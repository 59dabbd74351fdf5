"""The networks' view of photos that are slow to decode, kept from the dataset check so that each is decoded once."""

import math

import numpy as np

from ..media import photos
from ..media.files import File
from ..networks.published import SIDE
from ..storage import caches

# Unlike JPEG, these cannot be decoded at a smaller size.
SLOW_SUFFIXES = frozenset(".png .webp .avif .heic .heif .hif .tif .tiff".split())
SLOW_PIXELS = 2_000_000


def may_be_slow(file: File) -> bool:
    return file.suffix in SLOW_SUFFIXES


def keep(digest: str, photo: photos.Photo) -> None:
    """The photo must have been decoded at `photos.WORKING_SIDE`, as it is for training."""
    if math.prod(photo.size) >= SLOW_PIXELS:
        with caches.PIXELS.open(bytes) as store:
            store.put(digest, photos.squash(photo.image, SIDE).tobytes())


def kept(digest: str) -> np.ndarray | None:
    with caches.PIXELS.open(bytes) as store:
        content = store.get([digest]).get(digest)
    return np.frombuffer(content, np.uint8).reshape(SIDE, SIDE, 3) if content else None
