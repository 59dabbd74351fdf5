"""Whether a model learned from a photo, or from a copy of it. Its answer about such a photo proves nothing."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from cachetools import LRUCache, cached

from ..datasets import copies
from ..datasets.survey import sketches_of
from ..embeddings.embedding import Embedding
from ..embeddings.example import Example
from ..media import sketches
from ..media.resemblance import Resemblance
from ..models import library
from ..models.model import Model
from ..progress import OnProgress, quietly

MIN_LIKENESS = 0.8  # of sketches; higher than in a dataset, since choosing another model must open hardly any photo
# Where the original cannot be opened, and embeddings have to decide:
MIN_COSINE = 0.96
TELLING_LIKENESS = 0.99  # of sketches
ROUNDING = 0.0005  # of a cosine, since the memory has 16 bits
STANDS_OUT = 0.12  # its distance from the original, as a share of that from the look-alikes
LOOK_ALIKE_PLACE = 3  # nearer ones may be the original's own copies

Embeddings = Callable[[list[int]], Sequence[Embedding | None]]  # of the photos at those positions, where known


@dataclass(frozen=True, eq=False)
class Originals:
    """The training and validation photos of a model."""

    digests: frozenset[str]
    sketched: list[Example]  # those in `index`
    index: sketches.Index
    row_digests: np.ndarray  # for each row of the model's examples
    unsketched: frozenset[str]


@cached(LRUCache(4), key=lambda model, on_progress=quietly: library.folder(model.card.id), lock=threading.Lock())
def originals_of(model: Model, on_progress: OnProgress = quietly) -> Originals:
    photos, row_digests = [], np.empty(0, object)
    if model.card.training:
        table = library.examples(model.card.id)
        learned = table[table["split"] != "test"].drop_duplicates("digest")
        photos = list(map(Example, learned["source"].tolist(), learned["digest"].tolist()))
        row_digests = table["digest"].to_numpy(object)
    found, digests = sketches_of(photos, on_progress), frozenset(photo.digest for photo in photos)
    sketched = [photo for photo in photos if photo.digest in found]
    index = sketches.Index(sketches.stacked(found[photo.digest] for photo in sketched))
    return Originals(digests, sketched, index, row_digests, digests.difference(found))


def learned_from(
    model: Model,
    photos: Sequence[Example],
    sketched: Sequence[bytes | None],
    embeddings: Embeddings,
    on_progress: OnProgress = quietly,
) -> np.ndarray:
    """For each photo. It is the dataset's test for copies, wherever the model's own photos can still be opened."""
    originals = originals_of(model, on_progress)
    learned = np.array([photo.digest in originals.digests for photo in photos], bool)
    if not originals.digests:
        return learned
    found, in_series = _proposed(
        originals, [None if known else one for known, one in zip(learned, sketched, strict=True)]
    )
    pairs = [
        (photos[first], originals.sketched[second], view)
        for first, second, view in zip(found.first, found.second, found.view.tolist(), strict=True)
    ]
    verdicts = copies.confirm(pairs, on_progress)

    def among(*kinds: Resemblance | None) -> np.ndarray:
        return np.array([verdict in kinds for verdict in verdicts], bool)

    copied, marked, alike = (
        np.bincount(found.first[among(*kinds)], minlength=len(photos))
        for kinds in ((Resemblance.SAME, Resemblance.EDITED), (Resemblance.MARKED,), (Resemblance.SAME_SCENE,))
    )
    learned |= (copied > 0) | (marked > 0) & (marked < copies.OPENED) & (alike == 0) & ~in_series

    # An original that has gone may have left its sketch in the cache, and one that was never here has not.
    gone = found[among(None)]
    is_telling = (gone.likeness >= TELLING_LIKENESS) & (np.bincount(found.first)[gone.first] < copies.OPENED)
    digests = (originals.sketched[second].digest for second in gone.second)
    telling = dict(zip(zip(gone.first.tolist(), digests, strict=True), is_telling, strict=True))
    is_open = ~learned & (bool(originals.unsketched) | np.isin(np.arange(len(photos)), gone.first))
    asked = np.flatnonzero(is_open).tolist()
    known = {at: one for at, one in zip(asked, embeddings(asked), strict=True) if one}
    for at, (row, stands_out) in zip(known, _nearest(model, list(known.values())), strict=False):
        if (digest := originals.row_digests[row]) in originals.unsketched or (at, digest) in telling:
            learned[at] = stands_out or telling.get((at, digest), False)
    return learned


def _proposed(originals: Originals, sketched: Sequence[bytes | None]) -> tuple[sketches.Proposals, np.ndarray]:
    """The pairs that are worth opening, and for each photo whether it is one of a series with the originals."""
    found = originals.index.search(sketches.stacked(filter(None, sketched)))
    found = replace(found, first=np.flatnonzero(list(map(bool, sketched)))[found.first])
    in_series = copies.is_in_series(found.first[found.is_rival], len(sketched))
    found = found[found.is_still | (found.likeness >= MIN_LIKENESS) & ~(in_series[found.first] & found.is_rival)]
    return found[sketches.places(found.first, found.merit) < copies.OPENED], in_series


def _nearest(model: Model, embeddings: Sequence[Embedding]) -> list[tuple[int, bool]]:
    """For each, the row of the likest example, and whether that alone is all but identical. Empty if there are too few.

    Different photos from a fixed camera are that close too, but then no single one stands out.
    """
    cosines, rows = model.likeness_to_examples(embeddings)
    if len(rows) <= LOOK_ALIKE_PLACE:
        return []
    best, look_alike = cosines.max(axis=1), -np.partition(-cosines, LOOK_ALIKE_PLACE, axis=1)[:, LOOK_ALIKE_PLACE]
    stands_out = (best >= MIN_COSINE) & (1 - best + ROUNDING < STANDS_OUT * (1 - look_alike))
    return list(zip(rows[cosines.argmax(axis=1)].tolist(), stands_out.tolist(), strict=True))
