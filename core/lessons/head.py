"""The layers that turn features into an answer."""

from dataclasses import dataclass

import numpy as np

from . import pixels, sliding
from .activations import relu

EPSILON = 1e-3  # Keras's own
FEATURES = ("red", "green", "blue", "edges")
NEURONS = 4


def batch_normalise(batch: np.ndarray) -> np.ndarray:
    """Each column to mean 0 and spread 1, as a new layer does in training."""
    return np.asarray((batch - batch.mean(axis=0)) / np.sqrt(batch.var(axis=0) + EPSILON))


def dense(inputs: np.ndarray, kernel: np.ndarray, bias: np.ndarray | float = 0) -> np.ndarray:
    return np.asarray(inputs @ kernel + bias)


def survivors(shape: tuple[int, ...], rate: float, seed: int) -> np.ndarray:
    return np.asarray(np.random.default_rng(seed).random(shape) >= rate)


def dropout(values: np.ndarray, kept: np.ndarray, rate: float) -> np.ndarray:
    """What is kept grows to make up for the rest, so that the total stays the same on average."""
    return np.asarray(values * kept / (1 - rate))


def cross_entropy(shares: np.ndarray, right: int) -> float:
    return float(-np.log(shares[right]))


@dataclass(frozen=True)
class HeadPass:
    """Some pictures on their way through an untrained head, a row each."""

    features: np.ndarray
    normalised: np.ndarray
    kernel: np.ndarray
    neurons: np.ndarray

    @classmethod
    def of(cls, pictures: list[np.ndarray]) -> "HeadPass":
        features = np.round([_plain_features(picture) for picture in pictures])
        normalised = batch_normalise(features)
        kernel = np.random.default_rng(3).normal(0, 0.7, (len(FEATURES), NEURONS)).round(1)
        return cls(features, normalised, kernel, relu(dense(normalised, kernel)))


def _plain_features(picture: np.ndarray) -> list[float]:
    edges = sliding.convolve(pixels.grey(picture, 56), sliding.VERTICAL_EDGES)
    return [*picture.mean(axis=(0, 1)), float(np.abs(edges).mean())]
