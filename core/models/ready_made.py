"""The model that works before any training: SigLIP's image vector, compared with its text vector for each type."""

from collections.abc import Collection

import numpy as np

from .. import catalogue
from ..embeddings.embedding import Columns
from ..errors import UserError
from ..networks.outputs import Output
from ..networks.published import SIGLIP
from .card import Card, Limits
from .head import Head
from .model import Memory, Model

NAME = "Ready-made aircraft model"
ID = "ready-made"
FAMILIAR = 0.0  # a photo must be nearer to some aircraft type than to any other kind of thing


def ready_made(only: Collection[str] = ()) -> Model:
    """`only` narrows it to the types with those codes."""
    types, vectors = catalogue.aircraft_types(), catalogue.text_vectors()
    rows = [row for row, aircraft in enumerate(types) if not only or aircraft.code in only]
    if len(rows) < 2:
        raise UserError("Choose at least two types for the model to tell apart.")
    classes = [types[row].code for row in rows]
    card = Card(ID, NAME, "", classes, [SIGLIP.key], limits=Limits(FAMILIAR, catalogue.SURE), knows_aircraft=True)
    head = Head(((catalogue.SCALE * vectors.types[rows].T, vectors.prior[rows].astype(np.float32)),))
    # Of SigLIP's vectors, only the pooled one has a counterpart in text.
    return Model(card, (SIGLIP,), head, Memory(vectors.types, foreign=vectors.other), (Output.POOLED,))


def narrowed_to(card: Card) -> list[str]:
    """The `only` that gives this model again; empty for the whole ready-made model, and for any other."""
    return card.classes if card.id == ID and len(card.classes) < len(catalogue.aircraft_types()) else []


def text_columns(columns: Columns) -> slice | None:
    """Which features can be compared with the catalogue's text vectors, if any."""
    found = columns.get((SIGLIP.key, Output.POOLED))
    return found if found and found.stop - found.start == catalogue.text_vectors().types.shape[1] else None


def full_name(card: Card, class_name: str) -> str:
    """Such as "Lockheed Martin F-16 Fighting Falcon, fighter jet"; empty for a class that is no known aircraft."""
    aircraft = catalogue.match(class_name) if card.knows_aircraft else None
    return f"{aircraft.full_name}, {aircraft.role}" if aircraft else ""


def are_aircraft(classes: list[str], vectors: np.ndarray | None = None) -> bool:
    """Whether a dataset is of aircraft: by the `text_columns` of its photos, or else by its class names."""
    if vectors is not None and len(vectors):
        return bool(np.mean(ready_made().memory.familiarity(vectors[:: len(vectors) // 200 + 1]) >= FAMILIAR) >= 0.7)
    return sum(catalogue.match(name) is not None for name in classes) > 0.6 * len(classes)
