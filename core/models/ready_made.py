"""The model that works before any training: SigLIP's image vector, compared with its text vector for each type."""

import hashlib
from collections.abc import Collection

import numpy as np

from core import catalogue
from core.errors import UserError
from core.models.card import Card, Limits
from core.models.head import Head
from core.models.model import Memory, Model
from core.networks.published import SIGLIP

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
    version = hashlib.sha256(f"{vectors.digest} {classes}".encode()).hexdigest()[:12]
    card = Card(
        f"{ID}-{version}", NAME, "", classes, [SIGLIP.key], limits=Limits(FAMILIAR, catalogue.SURE), knows_aircraft=True
    )
    # SigLIP's second vector has no counterpart in text, and counts for nothing here.
    kernel = catalogue.SCALE * np.concatenate([vectors.types[rows].T, np.zeros_like(vectors.types[rows].T)])
    head = Head(((kernel, vectors.prior[rows].astype(np.float32)),))
    return Model(card, (SIGLIP,), head, Memory(vectors.types, foreign=vectors.other))


def full_name(card: Card, class_name: str) -> str:
    """Such as "Lockheed Martin F-16 Fighting Falcon, fighter jet"; empty for a class that is no known aircraft."""
    aircraft = catalogue.match(class_name) if card.knows_aircraft else None
    return f"{aircraft.full_name}, {aircraft.role}" if aircraft else ""


def are_aircraft(classes: list[str], networks: list[str], features: np.ndarray) -> bool:
    """Whether a dataset is of aircraft: by its photos' `features` where SigLIP saw them, or else by its class names."""
    if networks[:1] == [SIGLIP.key] and len(features) and features.shape[1] >= catalogue.text_vectors().types.shape[1]:
        memory, sample = ready_made().memory, features[:: len(features) // 200 + 1]
        return bool(np.mean([memory.familiarity(vector) >= FAMILIAR for vector in sample]) >= 0.7)
    return sum(catalogue.match(name) is not None for name in classes) > 0.6 * len(classes)
