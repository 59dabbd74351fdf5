"""What the networks make of a photo that is to be identified. No model's head has a say in it, so all can share it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ..embeddings import detection
from ..embeddings.embedder import Embedder, open_embedder
from ..embeddings.embedding import Embedding
from ..embeddings.example import Example
from ..media import photos
from ..media.files import File
from ..media.photos import Box, Photo
from ..media.sketches import sketch
from ..networks.own import Extractor
from ..networks.published import SIDE
from ..storage import caches
from ..storage.store import Store

THUMBNAIL_SIDE = 96
MAX_AIRCRAFT = 30
FILLS_THE_PHOTO = 0.3  # share of the area, from which a lone aircraft gains nothing by being cut out


@dataclass(frozen=True)
class Preview:
    """All else that is needed from the file, so that one whose embeddings are cached need not be opened."""

    digest: str
    size: tuple[int, int]
    thumbnail: str  # a data URL
    camera: str
    taken: float | None
    sketch: bytes


@dataclass(frozen=True)
class Observation:
    preview: Preview
    whole: Embedding
    boxes: Sequence[Box] | None = None  # of its aircraft, largest first; None until they have been looked for
    crops: Sequence[Embedding] = ()  # one for each box, or none where the whole photo serves


class Observer:
    """Any thread may call it."""

    def __init__(self, embedder: Embedder, detections: Store[list[Box]]) -> None:
        self._embedder, self._detections = embedder, detections

    def recall(self, known: Sequence[tuple[File, Preview]], find: bool) -> list[Observation | None]:
        """As far as the caches go. It opens no photo and runs no network."""
        wholes = self._embedder.cached([Example(file, preview.digest) for file, preview in known])
        detected = self._detected(known) if find else [None] * len(known)
        wanted = [_crops(*photo, boxes or []) for photo, boxes in zip(known, detected, strict=True)]
        embeddings = iter(self._embedder.cached([example for some in wanted for example in some]))
        observations = []
        for (_, preview), whole, boxes, some in zip(known, wholes, detected, wanted, strict=True):
            crops = [crop for _ in some if (crop := next(embeddings))]
            aircraft = (boxes, crops) if len(crops) == len(some) else (None, ())
            observations.append(Observation(preview, whole, *aircraft) if whole else None)
        return observations

    def observe(self, file: File, find: bool, preview: Preview | None = None) -> Observation:
        """Runs whichever networks have not seen this photo."""
        seen = (self.recall([(file, preview)], find)[0] if preview else None) or self._whole(file)
        return self._with_aircraft(file, seen) if find and seen.boxes is None else seen

    def _whole(self, file: File) -> Observation:
        photo = photos.decode(loaded := file.loaded())
        thumbnail = photos.data_url(photo.image, THUMBNAIL_SIDE)
        preview = Preview(loaded.digest(), photo.size, thumbnail, photo.camera, photo.taken, sketch(photo.image))
        pixels = partial(photos.squash, photo.image, SIDE)
        return Observation(preview, self._embedder.embed(Example(file, preview.digest), pixels))

    def _with_aircraft(self, file: File, seen: Observation) -> Observation:
        loaded = cache(Example(file, seen.preview.digest).load)
        overview = cache(lambda: photos.decode(loaded(), detection.DETECTION_SIDE))
        if (boxes := self._detected([(file, seen.preview)])[0]) is None:
            boxes = detection.detect_aircraft(overview())[:MAX_AIRCRAFT]
            self._detections.put(detection.cache_key(seen.preview.digest), boxes, private=file.in_memory)

        @cache
        def detailed() -> Photo:
            """Far aircraft need every pixel that the file has."""
            is_reduced = overview().image.size != overview().size
            return photos.decode(loaded(), photos.WORKING_SIDE, boxes[-1]) if is_reduced else overview()

        def pixels(box: Box) -> np.ndarray:
            return photos.squash(photos.crop(detailed(), box), SIDE)

        examples = _crops(file, seen.preview, boxes)
        crops = [self._embedder.embed(one, partial(pixels, box)) for one, box in zip(examples, boxes, strict=False)]
        return replace(seen, boxes=boxes, crops=crops)

    def _detected(self, known: Sequence[tuple[File, Preview]]) -> list[list[Box] | None]:
        keys = [detection.cache_key(preview.digest) for _, preview in known]
        return list(map(self._detections.get(keys, private=any(file.in_memory for file, _ in known)).get, keys))


@contextmanager
def open_observer(extractors: Sequence[Extractor]) -> Iterator[Observer]:
    with open_embedder(extractors) as embedder, caches.DETECTIONS.open(list[Box]) as detections:
        yield Observer(embedder, detections)


def _crops(file: File, preview: Preview, boxes: Sequence[Box]) -> list[Example]:
    areas = [(right - left) * (bottom - top) for left, top, right, bottom in boxes]
    if len(areas) == 1 and areas[0] > FILLS_THE_PHOTO * math.prod(preview.size):
        return []
    return [Example(file, preview.digest, box) for box in boxes]
