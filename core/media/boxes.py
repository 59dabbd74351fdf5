"""How boxes in a photo compare. Each function takes one box, or an array with boxes along its last axis."""

import numpy as np
from numpy.typing import ArrayLike

SAME_THING = 0.4  # least overlap of two boxes that different hands drew around one thing


def area(boxes: ArrayLike) -> np.ndarray:
    corners = np.asarray(boxes)
    return np.asarray((corners[..., 2:] - corners[..., :2]).clip(0).prod(axis=-1))


def shared_area(box: ArrayLike, others: ArrayLike) -> np.ndarray:
    return area(np.concatenate([np.maximum(box, others)[..., :2], np.minimum(box, others)[..., 2:]], axis=-1))


def overlap(box: ArrayLike, others: ArrayLike) -> np.ndarray:
    """Intersection over union. `box` must have some area."""
    shared = shared_area(box, others)
    return np.asarray(shared / (area(box) + area(others) - shared))


def are_one(box: ArrayLike, other: ArrayLike) -> bool:
    return bool(overlap(box, other) >= SAME_THING)
