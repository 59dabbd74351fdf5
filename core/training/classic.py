"""The classic script: all of EfficientNetB3 retrained under a small head. But it keeps its best epoch."""

import keras
import numpy as np
import pandas as pd
from keras import layers

from ..datasets.layouts import TRAIN, VALIDATION
from ..embeddings.example import examples_in
from ..media.files import FileError
from ..models import library
from ..models.head import Head
from ..networks import convert
from ..networks.published import EFFICIENTNET
from . import checkpoint
from .batches import Batches
from .clock import Clock
from .recipes import CLASSIC
from .session import Learned, Session


def learn(session: Session) -> Learned:
    settings, training, validation = session.settings, session.dataset.part(TRAIN), session.dataset.part(VALIDATION)
    session.plan(settings.epochs)
    network = convert.build(EFFICIENTNET, session.reporter.progress_or_stop)
    top = classic_head(len(session.dataset.classes))
    model = keras.Model(network.inputs[0], top(network.outputs[0]))
    model.compile(keras.optimizers.Adamax(settings.learning_rate), "categorical_crossentropy", metrics=["accuracy"])
    watched = "val_loss" if len(validation) else "loss"
    checkpoint.fit(
        model,
        _batches(training, session),
        Clock(session, CLASSIC, len(training)),
        [
            keras.callbacks.EarlyStopping(watched, patience=3),
            keras.callbacks.ReduceLROnPlateau(watched, factor=0.5, patience=2),
        ],
        validation_data=_batches(validation, session) if len(validation) else None,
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


def _batches(examples: pd.DataFrame, session: Session) -> Batches:
    """Photos are decoded as they are needed, so memory does not grow with the dataset."""

    def load(positions: np.ndarray, _: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        pixels, rows = [], []
        some = examples.iloc[positions]
        for row, example in zip(some.index, examples_in(some), strict=True):
            try:
                pixels.append(example.pixels())
                rows.append(row)
            except FileError:
                continue
        if not rows:
            raise FileError("Photos vanished or changed during training. Check that their drive is connected.")
        targets = keras.utils.to_categorical(session.targets[rows], len(session.dataset.classes))
        return np.stack(pixels).astype(np.float32), targets

    return Batches(len(examples), load, session.settings)
