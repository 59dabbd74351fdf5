"""Open each photo once and keep the few facts that the split and the health check need."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import imagehash
import numpy as np
from PIL import Image, ImageOps

from core import photos, squares
from core.datasets.listing import Entry
from core.files import FileError
from core.parallel import in_order
from core.progress import OnProgress, quietly
from core.store import Store

LOOK_SIDE = 128
SKETCH_SIDE = 16
SAVE_EVERY = 200


@dataclass(frozen=True)
class Facts:
    digest: str
    width: int
    height: int
    shape_hash: int  # perceptual, 64 bits
    mirror_hash: int  # the same, of its mirror image
    sharpness: float  # the steepest bend in brightness, as a share of the photo's contrast
    contrast: int  # levels of brightness from darkest to lightest
    camera: str
    taken: float | None  # seconds, by the camera's clock
    sketch: bytes  # a SKETCH_SIDE square of RGB

    def packed(self) -> bytes:
        return self.sketch + json.dumps(list(asdict(self).values())[:-1]).encode()

    @classmethod
    def unpacked(cls, value: bytes) -> "Facts":
        end = 3 * SKETCH_SIDE**2
        return cls(*json.loads(value[end:].decode()), value[:end])  # type: ignore[call-arg]


def survey(entries: Sequence[Entry], on_progress: OnProgress = quietly) -> list[Facts | FileError]:
    """For each entry its facts, or why it cannot be used. A file is opened again only if it changed or failed."""
    store = Store("survey")
    keys = [f"{entry.stamp} {entry.file.location!a}" for entry in entries]
    found: dict[str, Facts | FileError] = {key: Facts.unpacked(value) for key, value in store.get(keys).items()}
    missing = {key: entry for key, entry in zip(keys, entries, strict=True) if key not in found}
    fresh: dict[str, bytes] = {}
    if any(squares.may_be_slow(entry.file) for entry in missing.values()):
        squares.make_room()
    for done, (key, facts) in enumerate(zip(missing, in_order(_look_at, missing.values()), strict=True), 1):
        found[key] = facts
        if isinstance(facts, Facts):
            fresh[key] = facts.packed()
        if done % SAVE_EVERY == 0 or done == len(missing):
            store.put(fresh)
            fresh = {}
        on_progress("Checking the photos", done, len(missing))
    return [found[key] for key in keys]


def _look_at(entry: Entry) -> Facts | FileError:
    try:
        file = entry.file.loaded()
        photo = photos.decode(file, photos.WORKING_SIDE if squares.may_be_slow(file) else LOOK_SIDE)
    except FileError as error:
        return error
    digest = file.digest()
    if squares.may_be_slow(file):
        squares.keep(digest, photo)
    small = photo.image.resize((LOOK_SIDE, LOOK_SIDE), Image.Resampling.BILINEAR)
    grey = small.convert("L")
    tiny = grey.reduce(LOOK_SIDE // 32)
    hashes = (int(str(imagehash.phash(image)), 16) for image in (tiny, ImageOps.mirror(tiny)))
    sketch = small.reduce(LOOK_SIDE // SKETCH_SIDE).tobytes()
    return Facts(digest, *photo.size, next(hashes), next(hashes), *_quality(grey), photo.camera, photo.taken, sketch)


def _quality(grey: Image.Image) -> tuple[float, int]:
    """Sharpness and contrast. The sharpest edge decides, because a crisp aircraft in an empty sky has very few."""
    levels = np.asarray(grey, dtype=np.int16)
    bends = max(np.abs(np.diff(levels, 2, axis=axis)).max() for axis in (0, 1))
    return round(float(bends / max(np.ptp(levels), 1)), 3), int(np.ptp(levels))
