"""Where the aircraft are in a photo: DETR's guesses, boiled down to one box for each."""

import numpy as np
from PIL import Image

from ..media.boxes import area, overlap, shared_area
from ..media.photos import Box, Photo
from ..networks import runtime
from ..networks.outputs import Output
from ..networks.published import DETR, DETR_SIZE

DETECTION_SIDE = min(DETR_SIZE)  # what to give `photos.decode`
AIRPLANE, BIRD, KITE = 5, 16, 38  # COCO's classes
FAR = 0.12  # share of the photo's width and height; below it DETR often takes an aircraft for a bird or a kite
CONVINCED = 0.8  # the score that makes a guess an aircraft
PLAUSIBLE = 0.1  # the score that gives a guess a say in where that aircraft's edges are
SAME_OVERLAP = 0.5  # intersection over union
NESTED_SHARE = 0.85  # of the smaller box, inside the larger
NESTED_SIZE = 0.1  # a box with less of the larger one's area is another aircraft, such as a fighter under a tanker


def detect_aircraft(photo: Photo) -> list[Box]:
    """A box for each aircraft, largest first. `convert.prepare(DETR)` must have been run."""
    pixels = np.asarray(photo.image.resize(DETR_SIZE, Image.Resampling.BICUBIC))
    outputs = runtime.run(DETR, pixels)
    return aircraft_among(outputs[Output.CLASSES], outputs[Output.BOXES], photo.size)


def cache_key(digest: str) -> str:
    """The thresholds are part of it, so that retuning one serves no stale boxes."""
    return f"{DETR.version} {FAR} {CONVINCED} {PLAUSIBLE} {SAME_OVERLAP} {NESTED_SHARE} {NESTED_SIZE} {digest}"


def aircraft_among(classes: np.ndarray, shapes: np.ndarray, size: tuple[int, int]) -> list[Box]:
    """From DETR's two outputs to the aircraft in a photo of this size, largest first."""
    centres, extents = shapes[:, :2], shapes[:, 2:]
    scores = classes[:, AIRPLANE] + (extents.max(axis=1) < FAR) * (classes[:, BIRD] + classes[:, KITE])
    corners = np.hstack([centres - extents / 2, centres + extents / 2]).clip(0, 1)  # (guesses, 4)
    found: list[np.ndarray] = []
    for box in _merge_repeats(corners, scores):
        if not any(_nested(box, surer) for surer in found):
            found.append(box)
    pixels = [np.rint(box * (*size, *size)).astype(int) for box in found]
    return [tuple(box.tolist()) for box in sorted(pixels, key=area, reverse=True) if area(box) > 0]


def _merge_repeats(corners: np.ndarray, scores: np.ndarray) -> list[np.ndarray]:
    """The convincing guesses, surest first, each averaged with the other guesses at the same thing."""
    unused = (scores > PLAUSIBLE) & (area(corners) > 0)
    merged = []
    for best in np.argsort(-scores):
        if unused[best] and scores[best] >= CONVINCED:
            repeats = unused & (overlap(corners[best], corners) > SAME_OVERLAP)
            merged.append(np.average(corners[repeats], axis=0, weights=scores[repeats] ** 2))
            unused &= ~repeats
    return merged


def _nested(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether these are an aircraft and a part of it, or a formation and a member of it."""
    smaller, larger = sorted([area(first), area(second)])
    return bool(shared_area(first, second) > NESTED_SHARE * smaller and smaller > NESTED_SIZE * larger)
