"""A network whose weights a model learned itself, and keeps in its own folder."""

from dataclasses import dataclass
from pathlib import Path

from .outputs import CONVOLUTIONAL, TRANSFORMER, Output
from .published import DINOV2_BASE, EFFICIENTNET, Network

TUNED_DINOV2 = "tuned_dinov2_base"


@dataclass(frozen=True)
class OwnNetwork:
    architecture: str  # an untrained network in `core.networks.convert`; the file holds numbers, never layers
    weights: Path
    digest: str
    title: str = "the model's network"

    @property
    def base(self) -> Network | None:
        """The published network that has the rest of the weights, where the file holds only those that were tuned."""
        return DINOV2_BASE if self.architecture == TUNED_DINOV2 else None

    @property
    def key(self) -> str:
        return self.architecture

    @property
    def outputs(self) -> tuple[Output, ...]:
        return (*TRANSFORMER, Output.TUNED) if self.base else CONVOLUTIONAL

    @property
    def precision(self) -> str:
        return self.base.precision if self.base else "float32"

    @property
    def seconds_per_photo(self) -> float:
        return (self.base or EFFICIENTNET).seconds_per_photo

    @property
    def version(self) -> str:
        return f"own-{self.digest}"


Extractor = Network | OwnNetwork
"""Takes a square of 0-255 RGB. Returns its `outputs`, among which are POOLED and GRID."""
