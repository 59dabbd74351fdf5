"""The classic script: all of EfficientNetB3 retrained under a small head. But it keeps its best epoch."""

import math
import time

import keras
import numpy as np
import pandas as pd
from keras import layers

from core import photos
from core.datasets.layouts import TRAIN, VALIDATION
from core.files import FileError
from core.models import library
from core.models.head import Head
from core.networks import convert
from core.networks.published import EFFICIENTNET, SIDE
from core.recognition.features import example_image
from core.training import estimate
from core.training.callback import LiveCharts
from core.training.recipes import CLASSIC
from core.training.session import Learned, Session


def learn(session: Session) -> Learned:
    settings, training, validation = session.settings, session.dataset.part(TRAIN), session.dataset.part(VALIDATION)
    session.plan(settings.epochs)
    network = convert.build(EFFICIENTNET, session.reporter.progress_or_stop)
    top = classic_head(len(session.dataset.classes))
    model = keras.Model(network.inputs[0], top(network.outputs[0]))
    model.compile(keras.optimizers.Adamax(settings.learning_rate), "categorical_crossentropy", metrics=["accuracy"])
    watched = "val_loss" if len(validation) else "loss"
    clock = _Clock(session, len(training))
    model.fit(
        _Batches(training, session, shuffle=True),
        validation_data=_Batches(validation, session, shuffle=False) if len(validation) else None,
        epochs=settings.epochs,
        callbacks=[
            LiveCharts(session, len(training), clock.tick),
            keras.callbacks.EarlyStopping(watched, patience=3),
            keras.callbacks.ReduceLROnPlateau(watched, factor=0.5, patience=2),
        ],
        verbose=0,
    )
    own = library.own_network("efficientnet", network.get_weights(), session.reporter.job.folder / library.NETWORK)
    return Learned((own,), folded(top))


def classic_head(classes: int) -> keras.Sequential:
    return keras.Sequential(
        [
            layers.BatchNormalization(),
            layers.Dense(256, "relu", kernel_regularizer=keras.regularizers.L2(0.016)),
            layers.Dropout(0.45),
            layers.Dense(classes, "softmax"),
        ]
    )


def folded(top: keras.Sequential) -> Head:
    """The classic head, with its batch normalisation folded into the dense layer after it."""
    gamma, beta, mean, variance, kernel, bias, *last = top.get_weights()
    scale = gamma / np.sqrt(variance + top.layers[0].epsilon)
    return Head(((scale[:, None] * kernel, bias + (beta - mean * scale) @ kernel), (last[0], last[1])))


class _Batches(keras.utils.PyDataset):
    """Photos are decoded as they are needed, so memory does not grow with the dataset."""

    def __init__(self, examples: pd.DataFrame, session: Session, shuffle: bool) -> None:
        super().__init__()
        self.examples, self.session, self.shuffle = examples, session, shuffle
        self.on_epoch_end()

    def __len__(self) -> int:
        return math.ceil(len(self.examples) / self.session.settings.batch_size)

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        size = self.session.settings.batch_size
        batch = self.examples.iloc[index * size : (index + 1) * size]
        pixels, rows = [], []
        for row, source, digest, box in batch[["source", "digest", "box"]].itertuples():
            try:
                pixels.append(photos.squash(example_image(source, digest, box), SIDE))
                rows.append(row)
            except FileError:
                continue
        if not rows:
            raise FileError("Photos vanished or changed during training. Check that their drive is connected.")
        targets = keras.utils.to_categorical(self.session.targets[rows], len(self.session.dataset.classes))
        return np.stack(pixels).astype(np.float32), targets

    def on_epoch_end(self) -> None:
        if self.shuffle:
            self.examples = self.examples.iloc[self.session.random.permutation(len(self.examples))]


class _Clock:
    """Tells the time left from the steps so far, leaving out the first, which also builds the graph."""

    def __init__(self, session: Session, photos: int) -> None:
        self.session, self.steps = session, math.ceil(photos / session.settings.batch_size)
        self.reference = CLASSIC.seconds_per_step_photo * photos / self.steps
        self.per_step = self.reference * estimate.pace(CLASSIC.key)
        self.second_step = 0.0

    def tick(self, epoch: int, step: int) -> None:
        done, epochs = epoch * self.steps + step, self.session.settings.epochs
        if done == 1:
            self.second_step = time.monotonic()
        elif done > 2:
            self.per_step = (time.monotonic() - self.second_step) / (done - 1)
            if step == 0 and done > 10:
                estimate.record_pace(CLASSIC.key, self.per_step / self.reference)
        message = f"Epoch {epoch + 1} of up to {epochs}, batch {step + 1} of {self.steps}"
        self.session.progress(message, (epochs * self.steps - done) * self.per_step + CLASSIC.seconds_fixed / 2)
