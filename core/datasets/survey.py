"""Open each photo once and keep the little that the split and the health check need."""

from collections.abc import Sequence
from dataclasses import dataclass

import imagehash
import numpy as np
from PIL import Image, ImageOps

from ..background.threads import in_order
from ..embeddings import pixel_cache
from ..media import photos
from ..media.files import FileError
from ..media.listing import Entry
from ..progress import OnProgress, quietly
from ..storage import caches

SURVEY_SIDE = 128
SKETCH_SIDE = 16


@dataclass(frozen=True)
class Survey:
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


def survey(entries: Sequence[Entry], on_progress: OnProgress = quietly) -> list[Survey | FileError]:
    """For each entry its survey, or why it cannot be used. A file is opened again only if it changed or failed."""
    keys = [entry.cache_key for entry in entries]
    with caches.SURVEYS.open(Survey) as store:
        found: dict[str, Survey | FileError] = dict(store.get(keys))
        missing = {key: entry for key, entry in zip(keys, entries, strict=True) if key not in found}
        for done, (key, result) in enumerate(zip(missing, in_order(_survey, missing.values()), strict=True), 1):
            found[key] = result
            if isinstance(result, Survey):
                store.put(key, result)
            on_progress("Checking the photos", done, len(missing))
    return [found[key] for key in keys]


def _survey(entry: Entry) -> Survey | FileError:
    try:
        file = entry.file.loaded()
        photo = photos.decode(file, photos.WORKING_SIDE if pixel_cache.may_be_slow(file) else SURVEY_SIDE)
    except FileError as error:
        return error
    digest = file.digest()
    if pixel_cache.may_be_slow(file):
        pixel_cache.keep(digest, photo)
    small = photo.image.resize((SURVEY_SIDE, SURVEY_SIDE), Image.Resampling.BILINEAR)
    grey = small.convert("L")
    tiny = grey.reduce(SURVEY_SIDE // 32)
    hashes = (int(str(imagehash.phash(image)), 16) for image in (tiny, ImageOps.mirror(tiny)))
    sketch = small.reduce(SURVEY_SIDE // SKETCH_SIDE).tobytes()
    return Survey(digest, *photo.size, next(hashes), next(hashes), *_quality(grey), photo.camera, photo.taken, sketch)


def _quality(grey: Image.Image) -> tuple[float, int]:
    """Sharpness and contrast. The sharpest edge decides, because a crisp aircraft in an empty sky has very few."""
    levels = np.asarray(grey, dtype=np.int16)
    bends = max(np.abs(np.diff(levels, 2, axis=axis)).max() for axis in (0, 1))
    return round(float(bends / max(np.ptp(levels), 1)), 3), int(np.ptp(levels))
