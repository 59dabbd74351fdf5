"""3 × 3 filters on the last two axes of an array. On small pictures, slices are quicker than SciPy's filters."""

from collections.abc import Callable

import numpy as np


def blurred(pixels: np.ndarray) -> np.ndarray:
    return _with_neighbours(pixels, lambda before, here, after: (before + after + 2 * here) * 0.25)


def edge_height(pixels: np.ndarray) -> np.ndarray:
    return np.asarray(spread(pixels, 1) + spread(-pixels, 1))


def spread(values: np.ndarray, reach: int) -> np.ndarray:
    """The highest value within `reach` pixels."""
    for _ in range(reach):
        values = _with_neighbours(values, lambda before, here, after: np.maximum(np.maximum(before, after), here))
    return values


def _with_neighbours(pixels: np.ndarray, mix: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    wide = np.concatenate([pixels[..., :1], pixels, pixels[..., -1:]], axis=-1)
    pixels = mix(wide[..., :-2], pixels, wide[..., 2:])
    tall = np.concatenate([pixels[..., :1, :], pixels, pixels[..., -1:, :]], axis=-2)
    return mix(tall[..., :-2, :], pixels, tall[..., 2:, :])
