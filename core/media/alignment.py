"""Lay one picture on another, to a fraction of a pixel, from a rough idea of how it was cut."""

import numpy as np
from PIL import Image

from .sketches import View

SIDES = (32,) * 5 + (64,) * 5  # of the pictures, at each step
MAX_DRIFT = 0.08  # of a side; an edge that has to move further belongs to another picture
SETTLED = 0.03  # pixels

Frame = np.ndarray  # left, top, right and bottom, where a picture's sides run from 0 to 1
WHOLE = np.array([0.0, 0.0, 1.0, 1.0])


def frame_of(view: View) -> Frame:
    return np.array([view.across[0], view.down[0], view.across[1], view.down[1]], float)


def shared(frame: Frame) -> tuple[Frame, Frame]:
    """What both pictures show, on the first and on the second, given the second's `frame` on the first."""
    on_first = frame.clip(0, 1)
    return on_first, ((on_first - np.tile(frame[:2], 2)) / np.tile(frame[2:] - frame[:2], 2)).clip(0, 1)


def within(outer: Frame, inner: Frame) -> Frame:
    return np.asarray(np.tile(outer[:2], 2) + inner * np.tile(outer[2:] - outer[:2], 2))


def part(image: Image.Image, frame: Frame, size: tuple[int, int]) -> Image.Image:
    left, top, right, bottom = frame.clip(0, 1) * np.tile(image.size, 2)
    return image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom))


def aligned(first: Image.Image, second: Image.Image, start: Frame) -> Frame | None:
    """The second's frame on the first, by Lucas and Kanade's method. Pixels that disagree, as in a mark, count less."""
    greys = [part(image.convert("L"), WHOLE, (128, 128)) for image in (first, second)]
    frame, settled_at = start, 0
    for side in SIDES:
        if side == settled_at:
            continue
        frames = shared(frame)
        one, other = (np.asarray(part(*pair, (side, side)), np.float32) for pair in zip(greys, frames, strict=True))
        moved = within(frames[0], WHOLE + _step(one, other) / side)
        scale = (moved[2:] - moved[:2]) / (frames[1][2:] - frames[1][:2])
        corner = moved[:2] - frames[1][:2] * scale
        frame, before = np.concatenate([corner, corner + scale]), frame
        if np.abs(frame - start).max() > MAX_DRIFT:
            return None
        settled_at = side if np.abs(frame - before).max() < SETTLED / side else 0
    return frame


def _step(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Pixels by which to move each edge of `one`, so that it shows what `other` does. Exposure is fitted alongside."""
    down, across = np.gradient((one + other) / 2)
    ramp = (np.arange(len(one), dtype=np.float32) + 0.5) / len(one)
    moves = [across * (1 - ramp), down * (1 - ramp[:, None]), across * ramp, down * ramp[:, None]]
    terms = np.stack([*moves, (one - one.mean()) / 8, np.full_like(one, 8)]).reshape(6, -1).astype(float)
    error = (other - one).ravel()
    left = error - np.median(error)
    for _ in range(2):
        weighted = terms / (1 + (left / (3 * np.abs(left).mean() + 2)) ** 2) ** 2
        gram = np.einsum("ik,jk->ij", weighted, terms) + 20 * np.eye(6)  # or an empty sky could slide anywhere
        step = np.linalg.solve(gram, (weighted * error).sum(axis=1))
        left = error - np.einsum("i,ik->k", step, terms)
    return np.asarray(step[:4].clip(-1.5, 1.5))
