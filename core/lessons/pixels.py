"""A photo as numbers."""

import numpy as np
from PIL import Image

Spot = tuple[float, float]  # down and across, each from 0 to 1


def grey(pixels: np.ndarray, side: int | None = None) -> np.ndarray:
    """Brightness from 0 to 255, averaged down to a square of `side` if that is given."""
    image = Image.fromarray(pixels).convert("L")
    return np.asarray(image.resize((side, side), Image.Resampling.BOX) if side else image, float)


def corner(picture: np.ndarray, spot: Spot | None, size: int) -> tuple[int, int]:
    """Row and column where a square patch starts: around `spot`, or else where there is most to see."""
    last = len(picture) - size
    if spot:
        row, column = (int(np.clip(round(share * len(picture) - size / 2), 0, last)) for share in spot)
        return row, column
    levels = picture if picture.ndim == 2 else picture.mean(axis=2)
    contrast = np.lib.stride_tricks.sliding_window_view(levels, (size, size)).std(axis=(2, 3))
    central = np.hanning(last + 3)[1:-1]
    return divmod(int(((1 + contrast) * np.outer(central, central)).argmax()), last + 1)


def patch(picture: np.ndarray, start: tuple[int, int], size: int) -> np.ndarray:
    return picture[start[0] : start[0] + size, start[1] : start[1] + size]


def digits(values: np.ndarray) -> np.ndarray:
    """The same pattern in whole numbers from 0 to 9, which can be added up in the head."""
    return np.asarray(np.round(9 * (values - values.min()) / (np.ptp(values) or 1)))
