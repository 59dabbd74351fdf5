"""Whether two photos are one picture, judged by their pixels once they are laid on each other."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from PIL import Image, ImageOps

from .alignment import WHOLE, Frame, aligned, frame_of, part, shared, within
from .differences import LEAST_EDGE, difference
from .filters import blurred, edge_height, spread
from .sketches import View

COARSE, FINE = 192, 768  # pixels along the longer side, for a first look and a second
SPOT, FINE_SPOT = 13, 20  # levels by which a pixel must differ to count; JPEG's blocks show in the second look
MIN_AGREEMENT, FINE_AGREEMENT = 0.85, 0.6
MAX_MARKED = 0.3  # share of the picture that marks may cover
UNCUT = 0.01  # of a side; resizing alone moves an edge by less

Images = tuple[Image.Image, Image.Image]
Opener = Callable[[int], Image.Image]  # a photo, with at least that many pixels each way if it has them


class Resemblance(IntEnum):
    DIFFERENT = 0
    SAME_SCENE = 1  # the same background, with another subject or livery
    MARKED = 2  # a copy with a watermark or caption, unless it is one of many from a fixed camera
    EDITED = 3  # cut, mirrored, or in other tones
    SAME = 4  # nothing differs that a person could see, except perhaps the size


@dataclass(frozen=True)
class _Look:
    found: Resemblance
    frames: tuple[Frame, Frame]  # what was compared, on each picture
    pixels: list[np.ndarray]


def resemblance(open_first: Opener, open_second: Opener, view: View) -> Resemblance:
    def both(side: int) -> Images:
        second, first = open_second(side), open_first(side)  # a model's original is the one that may be gone
        return ImageOps.mirror(first) if view.mirrored else first, second

    look = _look(both(COARSE), frame_of(view), COARSE)
    found = min(look.found, Resemblance.EDITED) if view.mirrored else look.found
    if found < Resemblance.MARKED or max(look.pixels[0].shape) < COARSE:
        return found
    # A far aircraft is a speck at first, and all specks are alike. So look closely at wherever there is detail.
    detail = _detailed_part(*look.pixels)
    span = float(max(detail[2:] - detail[:2]))
    side = FINE if span > 0.5 else FINE // 2
    images = both(round(side / span / 2))
    frames = within(look.frames[0], detail), within(look.frames[1], detail)
    size = _common_size(images, frames, side)
    closer = part(images[0], frames[0], size), part(images[1], frames[1], size)
    return min(found, _look(closer, WHOLE, side).found)


def _look(images: Images, start: Frame, side: int) -> _Look:
    def at(frame: Frame) -> _Look:
        pixels = _overlaid(images, frames := shared(frame), side)
        best = Resemblance.SAME if np.abs(frame - WHOLE).max() < UNCUT else Resemblance.EDITED
        return _Look(min(_judge(pixels[0], pixels[1], side > COARSE), best), frames, pixels)

    looks = [at(WHOLE)] if (start == WHOLE).all() else []
    if looks and looks[0].found == Resemblance.SAME:
        return looks[0]
    frame = aligned(*images, start)
    if frame is not None and not (looks and np.abs(frame - WHOLE).max() * side < 0.25):
        looks.append(at(frame))
    return max(looks, key=lambda look: look.found, default=_Look(Resemblance.DIFFERENT, (WHOLE, WHOLE), []))


def _common_size(images: Images, frames: tuple[Frame, Frame], side: int) -> tuple[int, int]:
    """No sharper than the smaller one."""
    least = np.min([(frame[2:] - frame[:2]) * image.size for image, frame in zip(images, frames, strict=True)], axis=0)
    width, height = (least * min(side / least.max(), 1)).round().clip(8).astype(int).tolist()
    return width, height


def _overlaid(images: Images, frames: tuple[Frame, Frame], side: int) -> list[np.ndarray]:
    """Both as (3, height, width)."""
    size = _common_size(images, frames, side)
    parts = (np.asarray(part(image, frame, size)) for image, frame in zip(images, frames, strict=True))
    return [np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) for pixels in parts]


def _judge(first: np.ndarray, second: np.ndarray, is_fine: bool) -> Resemblance:
    found = difference(first, second, FINE_SPOT if is_fine else SPOT)
    if found.changed.mean() > MAX_MARKED or found.agreement < (FINE_AGREEMENT if is_fine else MIN_AGREEMENT):
        return Resemblance.DIFFERENT
    if not found.changed.any() and not found.is_toned:
        return Resemblance.SAME
    if not found.shares_detail:
        return Resemblance.DIFFERENT
    if not found.changed.any():
        return Resemblance.EDITED
    return Resemblance.MARKED if found.is_marks else Resemblance.SAME_SCENE


def _detailed_part(first: np.ndarray, second: np.ndarray) -> Frame:
    edges = edge_height(blurred(np.concatenate([first, second]))).max(axis=0)
    rows, columns = np.nonzero(spread(edges > min(LEAST_EDGE / 2, edges.max() / 2), 4))
    if not len(rows):
        return WHOLE
    return np.asarray([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1] / np.tile(edges.shape[::-1], 2))
