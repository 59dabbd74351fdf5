"""Keep a whole network's training after each epoch, so that an interrupted run goes on as if nothing had happened."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ..models.card import Epoch
from ..storage import documents, workspace
from .batches import Batches
from .callback import LiveCharts
from .clock import Clock
from .session import Session

FILE = "checkpoint.safetensors"


def fit(
    model: keras.Model,
    batches: Batches,
    clock: Clock,
    callbacks: Sequence[keras.callbacks.Callback],
    **validation: Any,
) -> None:
    """Keras's `fit` with live charts, from the last checkpoint of the same run if there is one."""
    session = clock.session
    charts = LiveCharts(session, batches.photos, clock.tick)
    checkpoint = _Checkpoint(session, model, charts, callbacks)
    model.fit(
        batches,
        initial_epoch=checkpoint.restore(),
        epochs=session.settings.epochs,
        shuffle=False,
        callbacks=[batches.dealer(), *callbacks, charts, checkpoint],
        verbose=0,
        **validation,
    )


@dataclass(frozen=True)
class _Notes:
    history: list[Epoch]
    best_loss: float
    patience: list[tuple[int, float]]
    seconds: float
    is_over: bool


class _Checkpoint(keras.callbacks.Callback):
    """Keras's own BackupAndRestore keeps neither the best epoch nor the patience, and writes in place."""

    def __init__(
        self, session: Session, model: keras.Model, charts: LiveCharts, callbacks: Sequence[keras.callbacks.Callback]
    ) -> None:
        super().__init__()
        model.optimizer.build(model.trainable_variables)
        self.session, self.charts = session, charts
        self.patient = [callback for callback in callbacks if hasattr(callback, "patience")]
        self.patience: list[tuple[int, float]] = []  # for each of those, epochs waited and the score to beat
        # Metrics start afresh in each epoch, and have no variables before the first.
        self.variables = [*(v for layer in model.layers for v in layer.variables), *model.optimizer.variables]
        self.file = session.reporter.job.unfinished / FILE
        examples = session.dataset.examples[["id", "label", "split"]].to_numpy().tolist()
        run = [session.settings, examples, [list(variable.shape) for variable in self.variables]]
        self.run = hashlib.sha256(documents.encode(run)).hexdigest()

    def restore(self) -> int:
        """Returns the epoch to go on from. A checkpoint of other photos or settings, or a damaged one, is ignored."""
        try:
            with safe_open(self.file, "numpy") as stored:
                if stored.metadata()["run"] != self.run:
                    return 0
                notes = documents.decode(stored.metadata()["notes"].encode(), _Notes)
                # Copied, so that nothing keeps the file mapped: Windows could not replace it.
                arrays = [np.array(stored.get_tensor(name)) for name in sorted(stored.keys())]
        except (OSError, SafetensorError):
            return 0
        for variable, array in zip(self.variables, arrays, strict=False):
            variable.assign(array)
        self.charts.best_loss, self.charts.best_weights = notes.best_loss, arrays[len(self.variables) :]
        self.patience, self.session.started = notes.patience, time.monotonic() - notes.seconds
        for epoch in notes.history:
            self.session.record(epoch)
        return self.session.settings.epochs if notes.is_over else len(self.session.history)

    def on_train_begin(self, logs: Any = None) -> None:
        for callback, (waited, best) in zip(self.patient, self.patience, strict=False):  # they have just reset
            callback.wait, callback.best = waited, best

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.session.cut_short:
            return
        patience = [(callback.wait, float(callback.best)) for callback in self.patient]
        seconds = time.monotonic() - self.session.started
        notes = _Notes(self.session.history, self.charts.best_loss, patience, seconds, self.model.stop_training)
        arrays = [*(variable.numpy() for variable in self.variables), *self.charts.best_weights]
        self.file.parent.mkdir(exist_ok=True)
        with workspace.atomic(self.file) as draft:
            tensors = {f"{index:05}": np.asarray(array, order="C") for index, array in enumerate(arrays)}
            save_file(tensors, draft, {"run": self.run, "notes": documents.encode(notes).decode()})
