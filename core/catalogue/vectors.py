"""The shipped text vectors. Their product with a photo's SigLIP vector, at unit length, is a cosine."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from .aircraft import aircraft_types

VECTORS_FILE = Path(__file__).with_name("vectors.safetensors")

SCALE = 160.0  # a softmax over the types' cosines times this is about as confident as it is right
RARE_PRIOR = -1.0  # SigLIP knows rare types only vaguely, so they would attract every photo that is hard to name
SURE = 0.8  # about nine in ten answers with this confidence or more are right


@dataclass(frozen=True)
class TextVectors:
    types: np.ndarray  # (types, width), in the catalogue's order
    other: np.ndarray  # (things that are not aircraft, width)
    prior: np.ndarray  # (types,), to add to the scaled cosines
    digest: str  # `prompts.digest()` when they were made


@cache
def text_vectors() -> TextVectors:
    prior = np.array([RARE_PRIOR if aircraft.rare else 0 for aircraft in aircraft_types()], np.float32)
    with safe_open(VECTORS_FILE, "numpy") as file:
        types, other = (file.get_tensor(name).astype(np.float32) for name in ("types", "other"))
        return TextVectors(types, other, prior, file.metadata()["digest"])
