"""What is known before any photo is read: what the classes' names say, and which classes have few photos."""

import numpy as np

from .. import catalogue
from ..embeddings.embedding import Columns
from ..models import ready_made
from ..models.head import Head

NAMED_SHARE = 0.8  # of the classes, that must be in the catalogue
AGREEMENT = 0.25  # of the way from blind guessing to always right, that the names must get on the training photos
RARE_LIFT, PLENTY = 0.6, 100  # logits; and the photos from which a class needs little of that


def prior(classes: list[str], columns: Columns, features: np.ndarray, targets: np.ndarray) -> Head:
    """A layer to add to the one that is learned from these photos. It fades as they grow in number."""
    counts = np.bincount(targets, minlength=len(classes)).clip(1)
    # Weighting the classes equally is not enough: a few photos cover so little of their class that the layer
    # still scores its other photos too low.
    lift = RARE_LIFT * np.log1p(PLENTY / counts)
    kernel = np.zeros((features.shape[1], len(classes)), np.float32)
    names, comparable = _names(classes), ready_made.text_columns(columns)
    if comparable and _agree(features[:, comparable] @ names, targets):
        # One weight for all, because the class with the largest would win every photo that is hard to name.
        kernel[comparable] = names * np.mean(counts**-0.5)
    return Head(((kernel, (lift - lift.mean()).astype(np.float32)),))


def _names(classes: list[str]) -> np.ndarray:
    """From SigLIP's vector to the ready-made model's logits, centred. An unknown class gets none."""
    types, vectors = catalogue.aircraft_types(), catalogue.text_vectors().types
    rows = {index: types.index(kind) for index, name in enumerate(classes) if (kind := catalogue.match(name))}
    kernel = np.zeros((vectors.shape[1], len(classes)), np.float32)
    if len(rows) >= NAMED_SHARE * len(classes):
        named = vectors[list(rows.values())]
        kernel[:, list(rows)] = catalogue.SCALE * (named - named.mean(axis=0)).T
    return kernel


def _agree(logits: np.ndarray, targets: np.ndarray) -> bool:
    """Folders may be misnamed, or hold cockpits or badges. Then the names would only mislead."""
    chance = 1 / logits.shape[1]
    right = np.bincount(targets, logits.argmax(axis=1) == targets) / np.bincount(targets).clip(1)
    return bool(right[np.unique(targets)].mean() >= chance + AGREEMENT * (1 - chance))
