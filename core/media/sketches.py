"""Tiny grey sketches of photos, and a search among their hashes. They only propose which photos to compare."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from PIL import Image

SIDE = 32
RIM = 0.1  # of each side is ignored: that is where a copy is cut, captioned or signed
MAX_BITS = 14  # of the 64 in a hash
MIN_LIKENESS = 0.62  # correlation of edges
MAX_RESAVE_LEVELS = 5  # how far saving again moves any pixel of a sketch
SAME_GROUND = 0.8  # share of a sketch
SAME_FRAMING, ALL_BUT_EQUAL = 0.8, 0.97  # likeness
BAND_BITS = 16
CROWD = 6  # hashes compared per matching band, so that a thousand alike cost no more than a thousand apart
SHORTLIST = 32  # hashes for each photo whose sketches are compared
NEAREST = CROWD  # photos that one in a full band is paired with
AT_ONCE = 500  # photos

Span = tuple[float, float]


@dataclass(frozen=True)
class View:
    """Where a second photo's frame lies on a first one, whose sides run from 0 to 1 once it is `mirrored`."""

    across: Span = (0, 1)
    down: Span = (0, 1)
    mirrored: bool = False


def _views(cuts: Iterable[tuple[Span, Span]]) -> list[View]:
    return [View(across, down, mirrored) for across, down in cuts for mirrored in (False, True)]


def _inverse(span: Span) -> Span:
    return -span[0] / (span[1] - span[0]), (1 - span[0]) / (span[1] - span[0])


_ENDS: list[Span] = [(0, 1), (0.1, 1), (0, 0.9), (0.05, 0.95)]
_CUTS = [(across, down) for across in _ENDS for down in _ENDS] + [((cut, 1 - cut),) * 2 for cut in (0.025, 0.1)]
CUTS = _views(_CUTS)  # the whole photo comes first
VIEWS = CUTS + _views((_inverse(across), _inverse(down)) for across, down in _CUTS[1:])  # and the uncut originals


@dataclass(frozen=True)
class Proposals:
    """Pairs that may be copies, with one view each."""

    first: np.ndarray
    second: np.ndarray
    view: np.ndarray  # positions in VIEWS
    likeness: np.ndarray
    unchanged: np.ndarray  # share of the sketch that, uncut, is as close as if the photo had only been saved again

    @property
    def is_still(self) -> np.ndarray:
        return np.asarray((self.view == 0) & (self.unchanged == 1))

    @property
    def is_rival(self) -> np.ndarray:
        """The same background in the same framing, and yet something differs."""
        is_framed_alike = (self.unchanged >= SAME_GROUND) | (self.view == 0) & (self.likeness >= SAME_FRAMING)
        return np.asarray(is_framed_alike & ~self.is_still & ((self.view == 0) | (self.likeness < ALL_BUT_EQUAL)))

    @property
    def merit(self) -> np.ndarray:
        return np.asarray(self.likeness + self.is_still)

    def __getitem__(self, chosen: np.ndarray) -> "Proposals":
        return Proposals(*(column[chosen] for column in vars(self).values()))


def sketch(image: Image.Image) -> bytes:
    return image.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes()


def stacked(sketches: Iterable[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(sketches), np.uint8).reshape(-1, SIDE, SIDE)


class Index:
    """Sketches to search among. A search takes time in proportion to the number of sketches that ask."""

    def __init__(self, sketches: np.ndarray) -> None:
        self._sketches = sketches
        self._hashes = np.concatenate([_hashes(sketches[some], 1)[:, 0] for some in _batches(len(sketches))])

    def among_themselves(self) -> Proposals:
        """Each pair once. Since every photo asks, the uncut one of a pair finds the other."""
        found = self._search(self._sketches, len(CUTS))
        found = found[found.first != found.second]
        low, high = np.sort([found.first, found.second], axis=0)
        return _best_of_each(found, low * len(self._sketches) + high)

    def search(self, sketches: np.ndarray) -> Proposals:
        """`first` is among these sketches."""
        found = self._search(sketches, len(VIEWS))
        return _best_of_each(found, found.first * len(self._sketches) + found.second)

    def _search(self, sketches: np.ndarray, views: int) -> Proposals:
        found = []
        for some in _batches(len(sketches)):
            asking, second = self._close_hashes((hashes := _hashes(sketches[some], views)).ravel())
            bits = np.bitwise_count(hashes.ravel()[asking] ^ self._hashes[second]).astype(int)
            is_kept = places(asking // views, -bits) < SHORTLIST
            found.append(np.column_stack([some.start + asking // views, second, asking % views])[is_kept])
            if len(crowded := some.start + np.flatnonzero(self._is_crowded(hashes[:, 0]))):
                nearest = self._nearest(sketches[crowded])
                found.append(np.column_stack([crowded.repeat(NEAREST), nearest, np.zeros_like(nearest)]))
        first, second, view = np.concatenate(found).T
        likeness, unchanged = np.zeros((2, len(first)), np.float32)
        for some in _batches(len(first)):
            one, other = sketches[first[some]].astype(np.float32), self._sketches[second[some]].astype(np.float32)
            likeness[some] = (_edges(one, view[some]) * _edges(other, 0)).sum(axis=1)
            is_alike = (likeness[some] >= ALL_BUT_EQUAL) & (view[some] == 0)
            one[is_alike] = _exposed_as(one[is_alike], other[is_alike])
            unchanged[some] = (np.abs(one - other) <= MAX_RESAVE_LEVELS).mean(axis=(1, 2))
        every = Proposals(first, second, view, likeness, unchanged)
        return every[(likeness >= MIN_LIKENESS) | every.is_still | every.is_rival]

    @cached_property
    def _bands(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each quarter of the hash: the photos in its order, and each value's start and count in that."""
        bands = []
        for shift in range(0, 64, BAND_BITS):
            values = (self._hashes >> shift).astype(np.uint16)
            sizes = np.bincount(values, minlength=2**BAND_BITS)
            bands.append(
                (np.argsort(values, kind="stable"), np.cumsum(sizes) - sizes, sizes.clip(0, CROWD).astype(np.uint8))
            )
        return bands

    def _close_hashes(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Two hashes within 7 bits of each other differ by at most one bit in one of four bands; many within 14 do."""
        flips = np.array([0, *(1 << bit for bit in range(BAND_BITS))], np.uint16)
        pairs, size = [], max(len(self._hashes), 1)
        for shift, (order, starts, sizes) in zip(range(0, 64, BAND_BITS), self._bands, strict=True):
            probes = ((queries >> shift).astype(np.uint16)[:, None] ^ flips).ravel()
            hits = np.flatnonzero(sizes[probes])
            for place in range(CROWD):
                asking, found = hits // len(flips), order[starts[probes[hits]] + place]
                close = np.bitwise_count(self._hashes[found] ^ queries[asking]) <= MAX_BITS
                pairs.append(asking[close] * size + found[close])
                hits = hits[sizes[probes[hits]] > place + 1]
        return np.divmod(np.unique(np.concatenate(pairs)), size)

    def _is_crowded(self, hashes: np.ndarray) -> np.ndarray:
        bands = zip(range(0, 64, BAND_BITS), self._bands, strict=True)
        counts = [sizes[(hashes >> shift).astype(np.uint16)] for shift, (_, _, sizes) in bands]
        return np.asarray(np.max(counts, axis=0) == CROWD)

    @cached_property
    def _crowd(self) -> tuple[np.ndarray, Any]:
        from scipy.spatial import KDTree  # slow to import, and the first page needs none of it

        members = np.flatnonzero(self._is_crowded(self._hashes))
        points = [_projected(self._sketches[members[some]]) for some in _batches(len(members))]
        return members, KDTree(np.concatenate(points))

    def _nearest(self, sketches: np.ndarray) -> np.ndarray:
        """A fixed camera's photos all hash alike, so those in a full band are also paired by their levels."""
        members, tree = self._crowd
        return np.asarray(members[tree.query(_projected(sketches), NEAREST, eps=2)[1].ravel()])


def places(photos: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """For each pair, how many pairs of the same photo are more alike."""
    order = np.lexsort((-likeness, photos))
    found = np.empty(len(order), int)
    found[order] = np.arange(len(order)) - np.searchsorted(photos[order], photos[order])
    return found


def _best_of_each(found: Proposals, pairs: np.ndarray) -> Proposals:
    return found[places(pairs, found.merit) == 0]


def _batches(count: int) -> Iterator[slice]:
    return (slice(start, start + AT_ONCE) for start in range(0, max(count, 1), AT_ONCE))


@cache
def _samplers() -> tuple[np.ndarray, np.ndarray]:
    """For each view, the matrices (16, SIDE) that blur a sketch's rows and columns to the second's middle."""

    def sampler(span: Span) -> np.ndarray:
        middles = span[0] + (span[1] - span[0]) * (RIM + (1 - 2 * RIM) * (np.arange(16) + 0.5) / 16)
        weights = np.exp(-0.5 * ((np.arange(SIDE) + 0.5 - SIDE * middles[:, None]) / (0.8 * (span[1] - span[0]))) ** 2)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)

    columns = [sampler(view.across)[:, :: -1 if view.mirrored else 1] for view in VIEWS]
    return np.stack([sampler(view.down) for view in VIEWS]), np.stack(columns)


def _hashes(sketches: np.ndarray, views: int) -> np.ndarray:
    """(photos, views): the signs of 8 × 8 cosine waves. Flat ones are left out, as skies and horizons share them."""
    waves = np.cos(np.pi * np.arange(1, 9)[:, None] * (np.arange(16) + 0.5) / 16).astype(np.float32)
    rows, columns = (waves @ samplers[:views] for samplers in _samplers())
    levels = sketches.astype(np.float32) - sketches[:, :1, :1]  # so that a blank gives zeros, and not rounding errors
    signs = (rows @ (levels[:, None] @ columns.transpose(0, 2, 1).copy())) > 0
    return np.packbits(signs.reshape(len(sketches), views, 64), axis=2).view(np.uint64)[:, :, 0]


def _edges(sketches: np.ndarray, views: np.ndarray | int) -> np.ndarray:
    """Unit vectors of the steps in brightness, less those that run right across, as a sky's slope and a horizon do."""
    rows, columns = _samplers()
    grey = rows[views] @ sketches @ columns[views].swapaxes(-1, -2)
    steps = [np.diff(grey, axis=axis) for axis in (1, 2)]
    local = [step - step.mean(axis=axis, keepdims=True) for step, axis in zip(steps, (2, 1), strict=True)]
    edges = np.concatenate([step.reshape(len(grey), 15 * 16) for step in local], axis=1)
    return np.asarray(edges / (np.linalg.norm(edges, axis=1, keepdims=True) + 0.01))


def _exposed_as(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """With the other's brightness and contrast, or many copies in other tones would pass for a fixed camera's."""
    levels = [(sketches.mean((1, 2), keepdims=True), sketches.std((1, 2), keepdims=True)) for sketches in (one, other)]
    return np.asarray((one - levels[0][0]) / (levels[0][1] + 1e-6) * levels[1][1] + levels[1][0])


def _projected(sketches: np.ndarray) -> np.ndarray:
    """A dozen numbers that lie about as far apart as the sketches do, overall brightness aside."""
    axes = np.random.default_rng(0).standard_normal((SIDE * SIDE, 12), np.float32)
    return np.asarray(sketches.reshape(-1, SIDE * SIDE) @ (axes - axes.mean(axis=0)))
