"""Batches for Keras whose order and randomness depend only on the seed and the epoch, so a resumed run repeats them."""

import math
from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from ..models.settings import Settings

Load = Callable[[np.ndarray, np.random.Generator], tuple[Any, ...]]
"""Given some positions among the photos, and a source of chance, returns their inputs, targets and any weights."""


class Batches(keras.utils.PyDataset):
    """With `even`, all are of one size, because a last batch of one or two would throw batch normalisation off."""

    def __init__(self, photos: int, load: Load, settings: Settings, even: bool = False) -> None:
        super().__init__()
        self.photos, self.load, self.settings, self.even = photos, load, settings, even
        self.deal(0)

    def __len__(self) -> int:
        return math.ceil(self.photos / self.settings.batch_size)

    def __getitem__(self, index: int) -> tuple[Any, ...]:
        return self.load(self.hands[index], np.random.default_rng([self.settings.seed, self.epoch, 1 + index]))

    def dealer(self) -> keras.callbacks.Callback:
        """Shuffles them for each epoch."""
        return keras.callbacks.LambdaCallback(on_epoch_begin=lambda epoch, logs: self.deal(epoch))

    def deal(self, epoch: int) -> None:
        order = np.random.default_rng([self.settings.seed, epoch]).permutation(self.photos)
        size = self.settings.batch_size
        self.epoch = epoch
        self.hands = np.array_split(order, len(self) if self.even else range(size, self.photos, size))
