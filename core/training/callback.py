"""The Keras callback that feeds the live charts, keeps the best epoch, and obeys Stop."""

import math
from collections.abc import Callable
from typing import Any

import keras

from ..errors import UserError
from ..models.card import Epoch
from .session import Session


class LiveCharts(keras.callbacks.Callback):
    """Serves one call of `fit`, and leaves the model as it was after that call's best epoch.

    With a validation accuracy `to_beat`, an epoch that does no better is never the best, and perhaps none is.
    """

    def __init__(
        self, session: Session, photos: int, on_step: Callable[[int, int], None], to_beat: float | None = None
    ) -> None:
        super().__init__()
        self.session, self.photos, self.on_step, self.to_beat = session, photos, on_step, to_beat
        self.best_loss = math.inf
        self.best_weights: list[Any] = []

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.epoch, self.learning_rate = epoch, float(self.model.optimizer.learning_rate.numpy())

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        self.on_step(self.epoch, batch)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        if self.session.must_stop_learning():
            self.model.stop_training = True

    def on_test_batch_end(self, batch: int, logs: Any = None) -> None:
        if self.session.cut_short:
            self.model.stop_evaluating = True

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.session.cut_short and (self.best_weights or self.to_beat is not None):
            return  # half an epoch, half validated, cannot be compared with whole ones
        if not all(math.isfinite(value) for value in logs.values()):
            raise UserError("Training went out of control. Try again with a lower learning rate.")
        validation_loss = logs.get("val_loss")
        is_best = validation_loss is None or validation_loss < self.best_loss
        is_best = is_best and (self.to_beat is None or logs["val_accuracy"] > self.to_beat)
        if is_best:
            self.best_loss, self.best_weights = validation_loss or 0.0, self.model.get_weights()
        scores = (logs["loss"], logs["accuracy"], validation_loss, logs.get("val_accuracy"))
        self.session.record(Epoch(len(self.session.history) + 1, self.photos, self.learning_rate, *scores, is_best))

    def on_train_end(self, logs: Any = None) -> None:
        if self.best_weights:
            self.model.set_weights(self.best_weights)
