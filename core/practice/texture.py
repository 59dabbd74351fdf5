"""Seamless textures for clouds, land and paint, and the colour arithmetic that goes with them."""

from functools import cache

import numpy as np
from PIL import ImageColor

from .mesh import Floats

SIDE = 512


def colour(code: str) -> Floats:
    """A hex colour as a (3, 1) column, ready to broadcast over pixels."""
    return np.array(ImageColor.getrgb(code), np.float32)[:, None] / 255


def mix(start: Floats, end: Floats, amount: Floats | float) -> Floats:
    return start + (end - start) * amount


def ramp(values: Floats, low: float, high: float) -> Floats:
    """A smooth step from 0 at `low` to 1 at `high`."""
    t: Floats = np.clip((values - float(low)) / float(high - low), 0, 1)
    return t * t * (3 - 2 * t)


@cache
def noise(smoothness: float) -> Floats:
    """Fractal noise with mean 0 and deviation 1. Its largest features are about a sixth of the tile."""
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) * SIDE
    white = np.fft.rfft2(np.random.default_rng(7).standard_normal((SIDE, SIDE)))
    tile = np.fft.irfft2(white * (frequency > 2) / (frequency**2 + 25) ** (smoothness / 2))
    return np.asarray(tile / tile.std(), np.float32)


@cache
def patchwork() -> Floats:
    """Uneven rectangles, each with one value from 0 to 1: fields from the air, or skin panels close up."""
    rng = np.random.default_rng(11)
    strip = (rng.random(SIDE) < 0.09).cumsum()
    patch = (rng.random((SIDE, SIDE)) < 0.07).cumsum(axis=1)
    return np.asarray(rng.random((SIDE, SIDE), np.float32)[strip[:, None], patch[strip]])


def nearest(tile: Floats, u: Floats, v: Floats) -> Floats:
    wrap = SIDE - 1  # SIDE is a power of two, and a mask is far cheaper than a remainder
    return np.asarray(tile.take((u.astype(np.int32) & wrap) * SIDE + (v.astype(np.int32) & wrap)))


def smooth(tile: Floats, u: Floats, v: Floats) -> Floats:
    """Bilinear look-up."""
    u0, v0 = np.floor(u), np.floor(v)
    u1, v1 = u0 + 1, v0 + 1
    near = mix(nearest(tile, u0, v0), nearest(tile, u0, v1), v - v0)
    far = mix(nearest(tile, u1, v0), nearest(tile, u1, v1), v - v0)
    return mix(near, far, u - u0)
