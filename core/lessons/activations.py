"""The bends between layers, and their slopes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit


@dataclass(frozen=True)
class Activation:
    value: Callable[[np.ndarray], np.ndarray]
    slope: Callable[[np.ndarray], np.ndarray]

    def signal_left(self, x: float, depth: int) -> np.ndarray:
        """The gradient after going back through 0 to `depth` layers that each have weight 1 and input `x`."""
        return np.asarray(self.slope(np.array(x)) ** np.arange(depth + 1))


def relu(x: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(x, 0))


def share_of_zeros(values: np.ndarray) -> float:
    return float(np.mean(values == 0))


ACTIVATIONS = {
    "ReLU": Activation(relu, lambda x: np.where(x > 0, 1.0, 0.0)),
    "Sigmoid": Activation(expit, lambda x: expit(x) * (1 - expit(x))),
    "Tanh": Activation(np.tanh, lambda x: 1 - np.tanh(x) ** 2),
    "Swish": Activation(lambda x: x * expit(x), lambda x: expit(x) * (1 + x * (1 - expit(x)))),
}
