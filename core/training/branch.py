"""What is fine-tuned: a last block under a softmax layer of its own."""

from typing import Any

import keras
import numpy as np
from sklearn.linear_model import LogisticRegression

from ..networks.last_block import LastBlock

SMOOTHING = 0.1
HEAD_PACE = 2.5  # the softmax layer learns this many times faster than the block


class Branch(keras.Layer):
    """The softmax layer starts fitted to the frozen block's `vectors`: a random one would wreck the block."""

    def __init__(self, block: LastBlock, vectors: np.ndarray, targets: np.ndarray) -> None:
        super().__init__()
        self.block, vectors = block, vectors.astype(np.float32)
        self.mean, spread = vectors.mean(axis=0), float(vectors.std(axis=0).mean()) + 1e-6
        self.factor = HEAD_PACE / spread
        solver = LogisticRegression(C=0.02, tol=1e-2, class_weight="balanced")
        solver.fit((vectors - self.mean) / spread, targets)
        kernel, bias = solver.coef_.T / HEAD_PACE, solver.intercept_
        if len(bias) == 1:  # for two classes scikit-learn fits one score, the difference of our two
            kernel, bias = np.hstack([-kernel, kernel]) / 2, np.hstack([-bias, bias]) / 2
        self.dense = keras.layers.Dense(len(bias))
        self.dense.build(vectors.shape)
        self.dense.set_weights([kernel, bias])
        self.built = True

    def call(self, tokens: tuple[Any, Any]) -> Any:
        return self.dense((self.block(tokens) - self.mean) * self.factor)

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        """The softmax layer's kernel and bias, for the block's own output."""
        kernel, bias = self.dense.get_weights()
        return kernel * self.factor, bias - self.mean @ kernel * self.factor


def smoothed_loss(targets: Any, logits: Any) -> Any:
    wanted = keras.ops.one_hot(keras.ops.cast(targets, "int32"), logits.shape[-1])
    return keras.losses.categorical_crossentropy(wanted, logits, from_logits=True, label_smoothing=SMOOTHING)
