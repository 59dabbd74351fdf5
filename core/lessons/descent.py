"""Learning by small steps downhill, on problems small enough to draw."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7  # Keras's own
REACH = 3.0  # the loss surface shows weights from minus this to plus this
BUMPS = 24


def adamax(gradient: Callable[[np.ndarray], np.ndarray], start: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """The weights at the start and after each step."""
    path, momentum, largest = [start], np.zeros_like(start), np.zeros_like(start)
    for step in range(1, steps + 1):
        slope = gradient(path[-1])
        momentum = BETA_1 * momentum + (1 - BETA_1) * slope
        largest = np.maximum(BETA_2 * largest, np.abs(slope))
        path.append(path[-1] - rate / (1 - BETA_1**step) * momentum / (largest + EPSILON))
    return np.array(path)


@dataclass(frozen=True)
class Fit:
    """Points to pass a curve through. The curve is a weighted sum of the columns that `basis` makes of x."""

    x: np.ndarray
    y: np.ndarray
    basis: Callable[[np.ndarray], np.ndarray]

    def curve(self, weights: np.ndarray, x: np.ndarray) -> np.ndarray:
        return np.asarray(weights @ self.basis(x).T)

    def loss(self, weights: np.ndarray, l2: float = 0) -> np.ndarray:
        """Mean squared error plus the L2 penalty, for any number of sets of weights along the last axis."""
        return np.asarray(((self.curve(weights, self.x) - self.y) ** 2).mean(axis=-1) + l2 * (weights**2).sum(axis=-1))

    def learn(self, start: np.ndarray, rate: float, l2: float, steps: int) -> np.ndarray:
        columns = self.basis(self.x)
        return adamax(lambda w: 2 * (columns @ w - self.y) @ columns / len(self.x) + 2 * l2 * w, start, rate, steps)

    def surface(self, l2: float, side: int) -> np.ndarray:
        """The loss for two weights: the first grows to the right, the second upwards."""
        steps = np.linspace(-REACH, REACH, side)
        return self.loss(np.stack(np.meshgrid(steps, steps[::-1]), axis=-1), l2)


def straight_line() -> Fit:
    """Its two weights are a line's slope and height."""
    x = np.linspace(-0.8, 1.8, 12)
    y = 1.3 * x - 0.9 + np.random.default_rng(1).normal(0, 0.35, len(x))
    return Fit(x, y, lambda x: np.column_stack([x, np.ones_like(x)]))


def wavy_line(count: int, seed: int) -> Fit:
    """Noisy points on a wave, for a curve that has enough bumps to pass through every one of them."""
    random = np.random.default_rng(seed)
    x = (np.arange(count) + random.random(count)) / count
    return Fit(x, np.sin(2 * np.pi * x) + random.normal(0, 0.35, count), _bumps)


def _bumps(x: np.ndarray) -> np.ndarray:
    """Broad ones, which are learned first, and faint narrow ones, which can chase noise."""
    broad = np.exp(-(((x[:, None] - np.linspace(0, 1, 6)) / 0.2) ** 2))
    narrow = np.exp(-(((x[:, None] - np.linspace(0, 1, BUMPS - 6)) / 0.05) ** 2))
    return np.hstack([broad, 0.4 * narrow])


def early_stop(validation_losses: np.ndarray, patience: int) -> tuple[int, int]:
    """The best epoch, and the one at which `patience` epochs without a better one end the run (or the last)."""
    best = 0
    for epoch, loss in enumerate(validation_losses):
        if loss < validation_losses[best]:
            best = epoch
        elif epoch - best >= patience:
            return best, epoch
    return best, len(validation_losses) - 1
