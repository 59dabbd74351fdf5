"""A network whose weights a model learned itself, and keeps in its own folder."""

from dataclasses import dataclass
from pathlib import Path

from core.networks.published import Network


@dataclass(frozen=True)
class OwnNetwork:
    architecture: str  # an untrained network in `core.networks.convert`; the file holds numbers, never layers
    weights: Path
    digest: str
    title: str = "the model's network"
    precision: str = "float32"

    @property
    def version(self) -> str:
        return f"own-{self.digest}"


Extractor = Network | OwnNetwork
"""Takes a square of 0-255 RGB. Returns a vector for the photo, a grid of them for its parts, and perhaps more."""
