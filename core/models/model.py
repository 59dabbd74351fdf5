"""Every model has one shape: extractors under a head, and a memory of what it was taught."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..embeddings.embedding import Embedding
from ..networks.outputs import VECTORS, Output
from ..networks.own import Extractor
from .card import Card
from .head import Head, product, unit

FEW = 8  # vectors, as from one photo, which are multiplied one by one: see `product`


@dataclass(frozen=True)
class Memory:
    """Unit vectors that say how familiar a photo is."""

    taught: np.ndarray  # (things, features): training photos, or descriptions of the classes
    rows: np.ndarray | None = None  # for photos, where each is in the model's table of examples
    foreign: np.ndarray | None = None  # descriptions of what it should not recognise
    validation: np.ndarray | None = None  # validation photos, kept only to know copies of them; older models have none
    validation_rows: np.ndarray | None = None

    def familiarity(self, vectors: np.ndarray) -> np.ndarray:
        """For each row, how much nearer it is to something that was taught than to anything foreign."""
        rival = 0 if self.foreign is None else _cosines(vectors, self.foreign).max(axis=1)
        return np.asarray(_cosines(vectors, self.taught).max(axis=1) - rival)


@dataclass(frozen=True)
class Model:
    """Models with equal cards are equal."""

    card: Card
    extractors: tuple[Extractor, ...] = field(compare=False)
    head: Head = field(compare=False)
    memory: Memory = field(compare=False)
    outputs: tuple[Output, ...] = VECTORS  # of its extractors, that the head takes

    def logits(self, embedding: Embedding) -> np.ndarray:
        return self.head.logits(embedding.features(self.outputs))

    def likeness(self, embedding: Embedding) -> np.ndarray:
        """The cosine to each thing that it was taught."""
        return np.asarray(_cosines(self._remembered([embedding]), self.memory.taught)[0])

    def likeness_to_examples(self, embeddings: Sequence[Embedding]) -> tuple[np.ndarray, np.ndarray]:
        """Cosines (embeddings, examples) to the training and validation examples that it remembers, and their rows."""
        cosines, rows, memory = [np.empty((len(embeddings), 0), np.float32)], [np.empty(0, int)], self.memory
        for vectors, places in ((memory.taught, memory.rows), (memory.validation, memory.validation_rows)):
            if embeddings and vectors is not None and places is not None and len(vectors):
                cosines.append(_cosines(self._remembered(embeddings), vectors))
                rows.append(places)
        return np.concatenate(cosines, axis=1), np.concatenate(rows)

    def familiarity(self, embeddings: Sequence[Embedding]) -> np.ndarray:
        if not embeddings or not len(self.memory.taught):
            return np.ones(len(embeddings))
        return self.memory.familiarity(self._remembered(embeddings))

    def _remembered(self, embeddings: Sequence[Embedding]) -> np.ndarray:
        """The memory is made before any fine-tuning, so it holds frozen outputs alone."""
        frozen = set(self.outputs) - {Output.TUNED}
        return np.stack([embedding.features(frozen) for embedding in embeddings])


def _cosines(vectors: np.ndarray, things: np.ndarray) -> np.ndarray:
    if len(vectors) <= FEW:
        return np.stack([product(vector, things.T) for vector in unit(vectors)])
    return product(unit(vectors), things.T)
