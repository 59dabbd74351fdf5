"""Find photos that are one picture: saved again, resized, cut, mirrored or marked. Sketches propose, pixels decide."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from PIL import Image

from ..background.threads import in_order
from ..embeddings.example import Example
from ..media import sketches
from ..media.files import File, FileError
from ..media.resemblance import COARSE, Resemblance, resemblance
from ..media.sketches import VIEWS
from ..progress import OnProgress, quietly
from ..storage import caches
from .survey import Survey

OPENED = 3  # proposals for each photo, so that the work grows with the photos and not with the pairs
SERIES = 4  # pictures of one scene, from which what differs between them is their subject and not a watermark

Pair = tuple[Example, Example, int]  # and a position in VIEWS


@dataclass(frozen=True)
class Copies:
    """Pairs of positions, shape (pairs, 2). Enough pairs to connect all copies of a picture, not always every pair.

    Files with the same content are left to their digests.
    """

    same: np.ndarray  # nothing differs that a person could see
    near: np.ndarray


def find_copies(surveys: Sequence[Survey], files: Sequence[File], on_progress: OnProgress = quietly) -> Copies:
    # In the order of the digests, so that the files' names decide nothing.
    rows = np.unique([one.digest for one in surveys], return_index=True)[1]
    found = sketches.Index(sketches.stacked(surveys[row].sketch for row in rows)).among_themselves()
    in_series = is_in_series(np.concatenate([found.first[found.is_rival], found.second[found.is_rival]]), len(rows))
    is_hopeless = found.is_rival & (in_series[found.first] & in_series[found.second])
    found = found[found.is_still | (found.likeness >= sketches.MIN_LIKENESS) & ~is_hopeless]
    ends, merit = np.concatenate([found.first, found.second]), np.tile(found.merit, 2)
    found = found[sketches.places(ends, merit).reshape(2, -1).min(axis=0) < OPENED]

    def photo(index: int) -> Example:
        return Example(files[rows[index]], surveys[rows[index]].digest)

    asked = list(zip(map(photo, found.first), map(photo, found.second), found.view.tolist(), strict=True))
    verdicts = np.array([verdict or Resemblance.DIFFERENT for verdict in confirm(asked, on_progress)], int)
    pairs = np.column_stack([found.first, found.second])
    picture = connected(len(rows), pairs[verdicts >= Resemblance.EDITED])
    scene = connected(len(rows), pairs[verdicts >= Resemblance.SAME_SCENE])
    pictures = np.bincount(scene[np.unique(picture, return_index=True)[1]])
    is_alone = (pictures[scene[found.first]] < SERIES) & ~in_series[pairs].all(axis=1)
    is_near = (verdicts >= Resemblance.EDITED) | (verdicts == Resemblance.MARKED) & is_alone
    return Copies(rows[pairs[verdicts == Resemblance.SAME]], rows[pairs[is_near]])


def is_in_series(rivalled: np.ndarray, count: int) -> np.ndarray:
    """For each photo, whether it has as many rivals as one from a fixed camera. `rivalled` names it once for each."""
    return np.bincount(rivalled, minlength=count) > SERIES


def confirm(pairs: Sequence[Pair], on_progress: OnProgress = quietly) -> list[Resemblance | None]:
    """None where a file has changed or gone. A pair is opened once, and after that its verdict is cached."""

    @lru_cache(maxsize=32)
    def small(photo: Example) -> Image.Image:
        return photo.image(COARSE)

    def opened(photo: Example, side: int) -> Image.Image:
        return small(photo) if side == COARSE else photo.image(side)

    def judge(pair: Pair) -> Resemblance | None:
        try:
            return resemblance(partial(opened, pair[0]), partial(opened, pair[1]), VIEWS[pair[2]])
        except FileError:
            return None

    keys = [f"{first.digest} {second.digest} {view}" for first, second, view in pairs]
    private = any(photo.source.in_memory for pair in pairs for photo in pair[:2])
    with caches.RESEMBLANCES.open(Resemblance) as store:
        found = store.get(keys, private)
        missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in found}
        with closing(in_order(judge, missing.values())) as verdicts:
            for done, (key, verdict) in enumerate(zip(missing, verdicts, strict=True), 1):
                if verdict is not None:
                    found[key] = verdict
                    store.put(key, verdict, private)
                on_progress("Looking for copies", done, len(missing))
    return list(map(found.get, keys))


def connected(size: int, *links: np.ndarray) -> np.ndarray:
    """For each position a number, shared with all that the pairs in `links` join it to."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and the first page needs none of it

    pairs = np.concatenate(links).astype(int)
    graph = coo_array((np.ones(len(pairs), bool), (pairs[:, 0], pairs[:, 1])), shape=(size, size))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1])
