"""Every model has one shape: extractors under a head, and a memory of what it was taught."""

from dataclasses import dataclass

import numpy as np

from core.models.card import Card
from core.models.head import Head, product, unit
from core.networks.own import Extractor


@dataclass(frozen=True)
class Memory:
    """Unit vectors that say how familiar a photo is."""

    taught: np.ndarray  # (things, features): training photos, or descriptions of the classes
    rows: np.ndarray | None = None  # for photos, where each is in the model's table of examples
    foreign: np.ndarray | None = None  # descriptions of what it should not recognise

    def likeness(self, features: np.ndarray) -> np.ndarray:
        """The cosine to each thing that was taught."""
        return product(self._comparable(features), self.taught.T)

    def familiarity(self, features: np.ndarray) -> float:
        if not len(self.taught):
            return 1.0
        rival = 0 if self.foreign is None else product(self._comparable(features), self.foreign.T).max()
        return float(self.likeness(features).max() - rival)

    def _comparable(self, features: np.ndarray) -> np.ndarray:
        return unit(features[: self.taught.shape[1]])  # descriptions match only the first vector of the first network


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    extractors: tuple[Extractor, ...]
    head: Head
    memory: Memory
