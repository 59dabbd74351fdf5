"""What some networks make of one picture."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np
from PIL import Image

from ..media import photos
from ..networks import runtime
from ..networks.outputs import VECTORS, Output
from ..networks.own import Extractor
from ..networks.published import SIDE

Name = tuple[str, Output]  # a network's key, and one of its outputs
Columns = Mapping[Name, slice]


@dataclass(frozen=True, eq=False)
class Embedding:
    vectors: dict[Name, np.ndarray]  # by network, and then in the order of its outputs

    @classmethod
    def of(cls, extractors: Sequence[Extractor], outputs: Sequence[Mapping[Output, np.ndarray]]) -> Self:
        pairs = zip(extractors, outputs, strict=True)
        return cls({(one.key, name): named[name] for one, named in pairs for name in named if name in VECTORS})

    def features(self, outputs: Collection[Output] = VECTORS) -> np.ndarray:
        """These outputs of every network, joined into the one vector that a head takes."""
        return np.concatenate([vector for (_, output), vector in self.vectors.items() if output in outputs])

    @property
    def columns(self) -> Columns:
        """Where each vector lies among all the features."""
        ends = zip(self.vectors.items(), accumulate(map(len, self.vectors.values())), strict=True)
        return {name: slice(end - len(vector), end) for (name, vector), end in ends}


def embed_image(image: Image.Image, extractors: Sequence[Extractor]) -> Embedding:
    """For a picture that is made up on the spot. Photos go through an `Embedder`, which caches."""
    pixels = photos.squash(image, SIDE)
    return Embedding.of(extractors, [runtime.run(extractor, pixels) for extractor in extractors])
