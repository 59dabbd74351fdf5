"""Find photos that are the same picture: saved again, resized, lightly edited or mirrored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .survey import SKETCH_SIDE, Survey

MAX_BITS = 12  # of the 64 in a hash
MIN_LIKENESS = 0.76  # correlation of edges; below this most pairs in web photos are only posed alike
MAX_RESAVE_LEVELS = 5  # how far saving again moves any pixel of a sketch
BAND_BITS = 16
CROWD = 8  # photos compared per matching band, so that a thousand alike cost no more than a thousand apart


@dataclass(frozen=True)
class Copies:
    """Pairs of positions, shape (pairs, 2). Enough pairs to connect all copies of a picture, not always every pair."""

    same: np.ndarray  # nothing differs that a person could see
    near: np.ndarray


def find_copies(surveys: Sequence[Survey]) -> Copies:
    sketches = np.frombuffer(b"".join(f.sketch for f in surveys), np.uint8).reshape(-1, SKETCH_SIDE, SKETCH_SIDE, 3)
    hashes = np.array([f.shape_hash for f in surveys], np.uint64)
    mirrored = np.array([f.mirror_hash for f in surveys], np.uint64)
    same, near = [np.empty((0, 2), int)], [np.empty((0, 2), int)]
    for queries, view in ((hashes, sketches), (mirrored, sketches[:, :, ::-1])):
        candidates = np.unique(np.concatenate(list(_close_hashes(hashes, queries))), axis=0)
        for pairs in np.array_split(candidates, len(candidates) // 10_000 + 1):
            first, second = sketches[pairs[:, 0]].astype(np.float32), view[pairs[:, 1]].astype(np.float32)
            # Aircraft in an empty sky hash alike, so the hash only proposes and the edges decide.
            near.append(pairs[(_edges(first) * _edges(second)).sum(axis=1) >= MIN_LIKENESS])
            if view is sketches:
                same.append(pairs[np.abs(first - second).max(axis=(1, 2, 3), initial=0) <= MAX_RESAVE_LEVELS])
    return Copies(np.concatenate(same), np.concatenate(near))


def _close_hashes(hashes: np.ndarray, queries: np.ndarray) -> Iterator[np.ndarray]:
    """Two hashes within 7 bits of each other differ by at most one bit in one of four bands; many within 12 do."""
    yield np.empty((0, 2), int)
    for shift in range(0, 64, BAND_BITS):
        bands, wanted = (((h >> np.uint64(shift)) & np.uint64(2**BAND_BITS - 1)).astype(int) for h in (hashes, queries))
        order = np.lexsort((hashes, bands))
        sizes = np.bincount(bands, minlength=2**BAND_BITS)
        starts = np.cumsum(sizes) - sizes
        for flip in (0, *(1 << bit for bit in range(BAND_BITS))):
            asking, band = np.arange(len(queries)), wanted ^ flip
            for place in range(CROWD):
                left = sizes[band] > place
                asking, band = asking[left], band[left]
                found = order[starts[band] + place]
                close = (found != asking) & (np.bitwise_count(hashes[found] ^ queries[asking]) <= MAX_BITS)
                yield np.sort(np.column_stack([found[close], asking[close]]), axis=1)
        if queries is hashes:  # neighbours in a crowded band, which holds equal hashes side by side
            close = np.bitwise_count(hashes[order[1:]] ^ hashes[order[:-1]]) <= MAX_BITS
            yield np.sort(np.column_stack([order[1:][close], order[:-1][close]]), axis=1)


def _edges(sketches: np.ndarray) -> np.ndarray:
    """Unit vectors of the steps in brightness, less the even slope of a sky."""
    grey = sketches.mean(axis=3)
    steps = [np.diff(grey, axis=axis).reshape(len(grey), SKETCH_SIDE * (SKETCH_SIDE - 1)) for axis in (1, 2)]
    edges = np.concatenate([step - step.mean(axis=1, keepdims=True) for step in steps], axis=1)
    return np.asarray(edges / (np.linalg.norm(edges, axis=1, keepdims=True) + 1e-6))
