"""The small part of a model that turns features into a score for each class."""

from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np


@dataclass(frozen=True)
class Head:
    """Dense layers with ReLU between them. All scaling and calibration is folded into their weights."""

    layers: tuple[tuple[np.ndarray, np.ndarray], ...]  # kernel (in, out) and bias (out,)

    def logits(self, features: np.ndarray) -> np.ndarray:
        """Centred on zero, so that the highest says how strong the evidence is."""
        for kernel, bias in self.layers[:-1]:
            features = np.maximum(product(features, kernel) + bias, 0)
        kernel, bias = self.layers[-1]
        return centred(product(features, kernel) + bias)

    def scaled(self, factor: float) -> "Head":
        kernel, bias = self.layers[-1]
        return Head((*self.layers[:-1], (kernel * factor, bias * factor)))

    def tensors(self) -> dict[str, np.ndarray]:
        return {
            f"{name}.{index}": np.ascontiguousarray(array, np.float32)
            for index, layer in enumerate(self.layers)
            for name, array in zip(("kernel", "bias"), layer, strict=True)
        }

    @classmethod
    def from_tensors(cls, tensors: dict[str, np.ndarray]) -> "Head":
        indices = takewhile(lambda index: f"kernel.{index}" in tensors, count())
        return cls(tuple((tensors[f"kernel.{index}"], tensors[f"bias.{index}"]) for index in indices))


def product(features: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`features @ matrix`. One photo's would wake BLAS's threads, which then spin on the networks' cores."""
    return np.asarray(np.einsum("i,ij->j", features, matrix) if features.ndim == 1 else features @ matrix)


def centred(logits: np.ndarray) -> np.ndarray:
    return np.asarray(logits - logits.mean(axis=-1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
