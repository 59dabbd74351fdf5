"""Photos with no class yet, in heaps that can be named all at once."""

from dataclasses import dataclass

import pandas as pd

from ..media.listing import Entry
from ..models.model import Model
from ..progress import OnProgress
from ..recognition.answer import Verdict
from ..recognition.identification import Identification
from . import audit, similarity


@dataclass(frozen=True, eq=False)
class Heap:
    ids: list[str]  # the most typical first
    suggestion: str = ""  # a model's name for it


def by_model(photos: pd.DataFrame, model: Model, on_progress: OnProgress) -> list[Heap]:
    """A heap for each answer, largest first, and one without a name for what the model does not recognise."""
    entries = [Entry(source, digest) for source, digest in zip(photos["source"], photos["digest"], strict=True)]
    guesses = [answer.guess for answer in Identification(model, entries, find=False).run(on_progress)]
    named = photos.assign(
        heap=[guess.predicted if guess and guess.verdict != Verdict.UNFAMILIAR else "" for guess in guesses],
        typical=[guess.confidence if guess else 0 for guess in guesses],
    )
    return [Heap(ids, str(name)) for name, ids in _heaps(named)]


def by_likeness(photos: pd.DataFrame, scores: pd.DataFrame, count: int) -> list[Heap]:
    placed = photos[["id"]].join(scores[audit.COMPONENTS], on="id").dropna()
    if placed.empty:
        return []
    points = placed[audit.COMPONENTS]
    groups = similarity.look_alikes(points.to_numpy(), count)
    typical = (points * points.groupby(groups).transform("mean")).sum(axis=1)
    return [Heap(ids) for _, ids in _heaps(placed.assign(heap=groups, typical=typical))]


def _heaps(photos: pd.DataFrame) -> list[tuple[object, list[str]]]:
    heaps = photos.sort_values("typical", ascending=False).groupby("heap")["id"]
    return sorted(((name, ids.tolist()) for name, ids in heaps), key=lambda heap: -len(heap[1]))
