"""Train one part of a model whose logits are added to those of a part that is already settled."""

from collections.abc import Callable
from typing import Any

import keras

DROPS = (0.5, 0.7, 0.85)  # how far through training the learning rate halves


class ResidualModel(keras.Model):
    """Takes the part's input and the settled logits.

    The part learns by its own logits alone, or it would have nothing to learn wherever the other is right. The
    loss and accuracy that it reports are those of the sum, which is the model that gets saved.
    """

    def __init__(self, part: keras.Layer, optimiser: keras.Optimizer, loss: keras.Loss, share: float = 1.0) -> None:
        super().__init__()
        self.part, self.share = part, share
        self.sum_loss = keras.metrics.SparseCategoricalCrossentropy(from_logits=True)
        self.sum_accuracy = keras.metrics.SparseCategoricalAccuracy()
        self.compile(optimiser, loss, jit_compile=False)

    def call(self, inputs: tuple[Any, Any]) -> Any:
        return self.part(inputs[0])

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> dict[str, Any]:
        for metric in (self.sum_loss, self.sum_accuracy):
            metric.update_state(y, x[1] + self.share * y_pred)
        return self.get_metrics_result()

    def get_metrics_result(self) -> dict[str, Any]:
        return {"loss": self.sum_loss.result(), "accuracy": self.sum_accuracy.result()}


def halving(learning_rate: float, epochs: int, time_used: Callable[[], float] = lambda: 0) -> keras.callbacks.Callback:
    """Goes by the share of the epochs that are done, or of the time that is used, whichever is greater."""
    return keras.callbacks.LearningRateScheduler(
        lambda epoch: learning_rate / 2 ** sum(max(epoch / epochs, time_used()) >= drop for drop in DROPS)
    )
