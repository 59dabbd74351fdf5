"""What differs between two pictures that lie on each other, beyond what JPEG, resizing and a change of tone explain."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .filters import blurred, edge_height, spread

SLACK = 0.3  # what an edge adds to the difference allowed, as a share of its height: JPEG and resizing both shift edges
LEAST_EDGE = 13  # levels
RIM = 0.16  # of each side, in which any caption or logo may lie
LUMA = np.array([0.299, 0.587, 0.114], np.float32)


@dataclass(frozen=True)
class Difference:
    greys: tuple[np.ndarray, np.ndarray]
    brighter: np.ndarray  # levels by which the second is
    recoloured: np.ndarray  # for each pixel, like the next
    changed: np.ndarray  # in colour or in brightness
    is_toned: bool  # the whole picture is lighter, darker or in other colours

    @cached_property
    def _around(self) -> np.ndarray:
        return spread(self.changed, 2)

    @property
    def agreement(self) -> float:
        """The correlation of the fine detail, outside what has changed. Two blanks agree."""
        one, other = ((grey - blurred(blurred(blurred(grey))))[~self._around] for grey in self.greys)
        noise = 0.05 * one.size + 1
        energy = np.sqrt(float((one * one).sum()) * float((other * other).sum()))
        return float(((one * other).sum() + noise) / (energy + noise))

    @property
    def shares_detail(self) -> bool:
        """False where all that is unchanged is an empty sky."""
        one, other = (edge_height(grey) > LEAST_EDGE for grey in self.greys)
        return bool((one & other & ~self._around).sum() >= 0.15 * min(one.sum(), other.sum()) + 4)

    @property
    def is_marks(self) -> bool:
        """Marks are added to one picture. Where subjects or liveries differ, each has something the other lacks."""
        from scipy import ndimage  # slow to import, and the first page needs none of it

        changed, inner = self.changed, np.zeros_like(self.changed)
        inner[tuple(slice(round(RIM * side), round((1 - RIM) * side)) for side in changed.shape)] = True
        is_solid = ~spread(~self.recoloured, 2) | ~spread(~changed, max(changed.shape) // 50 + 1)
        if (is_solid & inner).any():
            return False  # paint or an object: lettering is thinner
        patches, count = ndimage.label(self._around)

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(patches.ravel(), values.ravel(), count + 1)[1:]

        def all_lean_one_way(values: np.ndarray, least: float) -> bool:
            leaning = (total(values) / (total(np.abs(values)) + 1e-6))[counted]
            return bool((leaning > least).all() or (leaning < -least).all())

        counted = (total(changed & inner) > 0.25 * total(changed)) & (total(changed) >= 0.02 * changed.sum())
        sharper = edge_height(self.greys[1]) - edge_height(self.greys[0])
        return all_lean_one_way(sharper, 0.6) or all_lean_one_way(self.brighter * changed, 0.9)


def difference(first: np.ndarray, second: np.ndarray, spot: float) -> Difference:
    """Both are (3, height, width). In a flat place, a pixel has changed if it differs by over `spot` levels."""
    sharp = [np.einsum("c,cyx->yx", LUMA, pixels) for pixels in (first, second)]
    tints = [blurred(blurred(pixels[::2] - grey)) for pixels, grey in zip((first, second), sharp, strict=True)]
    greys = blurred(sharp[0]), blurred(sharp[1])
    # From before the blur, since lines that are finer than a pixel come out differently from each program.
    height = np.maximum(edge_height(sharp[0]), edge_height(sharp[1]))
    # JPEG keeps colour at half the size and coarsely, so it bleeds further.
    allowed_tint = 1.3 * spot + 2 * SLACK * spread(edge_height(np.concatenate(tints)).max(axis=0) + height / 4, 2)

    brighter, tinted = greys[1] - greys[0], np.abs(tints[1] - tints[0]).max(axis=0)
    # By medians, which a caption's black bar does not move.
    shift = np.abs(np.median(second[:, ::3, ::3] - first[:, ::3, ::3], axis=(1, 2))).max()
    if is_toned := bool(shift >= 3 or np.median(np.abs(brighter[::3, ::3])) >= 4 + SLACK * height.mean() / 2):
        brighter = _after_toning(*greys)
    is_relit = np.abs(brighter) > spot + SLACK * height
    if is_toned := bool(is_toned or (tinted > allowed_tint).any() or np.median(tinted[::3, ::3]) >= 8):
        tinted = _after_tinting(tints, ~is_relit | is_relit.all())
    recoloured = tinted > allowed_tint
    return Difference(greys, brighter, recoloured, recoloured | is_relit, is_toned)


def _after_toning(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How much brighter the second is than any smooth change of exposure or contrast would make the first."""
    if first.std() < 2:
        return np.asarray(second - first)
    # From the one that has lost less to clipping.
    if ((first > 250) | (first < 5)).mean() > ((second > 250) | (second < 5)).mean() and second.std() >= 2:
        return -_after_toning(second, first)
    x, y = first[::3, ::3].ravel() / 255, second[::3, ::3].ravel()
    weights = ((y < 250) & (y > 5)) + 1e-3
    terms, trust = np.stack([np.ones_like(x), x, x * x]).astype(float), weights
    for _ in range(4):
        gram = np.einsum("ik,jk->ij", terms * trust, terms) + np.diag([1e-6, 1e-6, 1e-5 * trust.sum()])
        curve = np.linalg.solve(gram, (terms * trust * y).sum(axis=1))
        trust = weights / (1 + ((y - np.einsum("i,ik->k", curve, terms)) / 6) ** 2)
    if not 0.5 < (curve[1] + 2 * curve[2] * x.mean()) / 255 < 2:
        return np.asarray(second - first)
    constant, linear, square = curve.astype(np.float32)
    return np.asarray(second - (constant + first / 255 * (linear + square * first / 255)).clip(0, 255))


def _after_tinting(tints: list[np.ndarray], trusted: np.ndarray) -> np.ndarray:
    """How far the colours differ, beyond the one change of saturation and white balance that fits where `trusted`."""
    centred = [tint - tint[:, trusted].mean(axis=1)[:, None, None] for tint in tints]
    weak, strong = sorted(centred, key=lambda tint: float(tint[:, trusted].std()))
    saturation = max(float((strong * weak * trusted).sum() / ((strong * strong * trusted).sum() + 1e-6)), 0)
    return np.asarray(np.abs(weak - saturation * strong).max(axis=0))
