"""Open each photo once and keep the little that the split and the health check need."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..background.threads import in_order
from ..embeddings import pixel_cache
from ..embeddings.example import Example
from ..media import photos, sketches
from ..media.files import FileError
from ..media.listing import Entry
from ..progress import OnProgress, quietly
from ..storage import caches

SURVEY_SIDE = 128


@dataclass(frozen=True)
class Survey:
    digest: str
    width: int
    height: int
    sharpness: float  # the steepest bend in brightness, as a share of the photo's contrast
    contrast: int  # levels of brightness from darkest to lightest
    camera: str
    taken: float | None  # seconds, by the camera's clock
    sketch: bytes


def survey(entries: Sequence[Entry], on_progress: OnProgress = quietly) -> list[Survey | FileError]:
    """For each entry its survey, or why it cannot be used. A file is opened again only if it changed or failed."""
    keys = [entry.cache_key for entry in entries]
    with caches.SURVEYS.open(Survey) as store, caches.SKETCHES.open(bytes) as by_digest:
        found: dict[str, Survey | FileError] = dict(store.get(keys))
        missing = {key: entry for key, entry in zip(keys, entries, strict=True) if key not in found}
        for done, (key, result) in enumerate(zip(missing, in_order(_survey, missing.values()), strict=True), 1):
            found[key] = result
            if isinstance(result, Survey):
                store.put(key, result)
                by_digest.put(result.digest, result.sketch)
            on_progress("Checking the photos", done, len(missing))
    return [found[key] for key in keys]


def sketches_of(examples: Sequence[Example], on_progress: OnProgress = quietly) -> dict[str, bytes]:
    """Of their whole photos, by digest. One that is not cached, and whose file has changed or gone, is left out."""

    def attempt(example: Example) -> bytes | None:
        try:
            return sketches.sketch(photos.decode(example.load(), SURVEY_SIDE).image)
        except FileError:
            return None

    with caches.SKETCHES.open(bytes) as store:
        found = store.get([example.digest for example in examples])
        missing = {example.digest: example for example in examples if example.digest not in found}
        with closing(in_order(attempt, missing.values())) as made:
            for done, (digest, sketch) in enumerate(zip(missing, made, strict=True), 1):
                if sketch:
                    found[digest] = sketch
                    store.put(digest, sketch)
                on_progress("Looking for copies", done, len(missing))
    return found


def _survey(entry: Entry) -> Survey | FileError:
    try:
        file = entry.file.loaded()
        photo = photos.decode(file, photos.WORKING_SIDE if pixel_cache.may_be_slow(file) else SURVEY_SIDE)
    except FileError as error:
        return error
    digest = file.digest()
    if pixel_cache.may_be_slow(file):
        pixel_cache.keep(digest, photo)
    grey = photo.image.convert("L")
    quality = _quality(grey.resize((SURVEY_SIDE, SURVEY_SIDE), Image.Resampling.BILINEAR))
    return Survey(digest, *photo.size, *quality, photo.camera, photo.taken, sketches.sketch(grey))


def _quality(grey: Image.Image) -> tuple[float, int]:
    """Sharpness and contrast. The sharpest edge decides, because a crisp aircraft in an empty sky has very few."""
    levels = np.asarray(grey, dtype=np.int16)
    bends = max(np.abs(np.diff(levels, 2, axis=axis)).max() for axis in (0, 1))
    return round(float(bends / max(np.ptp(levels), 1)), 3), int(np.ptp(levels))
