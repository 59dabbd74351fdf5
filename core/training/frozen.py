"""Frozen networks under a Keras head that learns in rounds, so that it is useful from the first seconds."""

from collections.abc import Iterator

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from core.datasets.layouts import TRAIN, VALIDATION
from core.errors import UserError
from core.jobs import Stopped
from core.models.head import Head
from core.training import estimate, linear
from core.training.callback import LiveCharts
from core.training.reading import Reader
from core.training.recipes import RECIPES
from core.training.session import Learned, Session

WATCHED = 100  # validation photos behind the curves: all are read before the first point, so they are few
EARLY_EPOCHS = 4  # in each round but the last
DROPS = (0.5, 0.7, 0.85)  # how far through the last round the learning rate halves
ENOUGH_VALIDATION = 300  # with fewer, confidence is also calibrated out of fold
READING_SHARE = 0.7  # of a time limit
FAMILIAR_AT_MOST = 0.8


def learn(session: Session) -> Learned:
    networks, settings, targets = RECIPES[session.settings.recipe].frozen, session.settings, session.targets
    reader, classes = Reader(session, networks), len(session.dataset.classes)
    training = session.balanced(TRAIN)
    *early, last = _rounds(training)
    rounds = [*((batch, min(EARLY_EPOCHS, settings.epochs)) for batch in early), (last, settings.epochs)]
    session.plan(sum(epochs for _, epochs in rounds))
    sample = session.balanced(VALIDATION).head(max(WATCHED, classes))
    watched_rows, watched = reader.read(sample, "Reading the validation photos", session.must_stop_learning)
    model, head, penalty = None, None, _Penalty()
    rows, features = np.empty(0, int), np.empty((0, 0), np.float16)

    def reading_is_over() -> bool:
        return session.must_stop_learning() or session.seconds_to_limit(READING_SHARE) <= 0

    for batch, epochs in rounds:
        message = f"Reading photos {len(rows) + 1:,} to {len(rows) + len(batch):,} of {len(training):,}"
        new_rows, new = reader.read(batch, message, reading_is_over)
        if session.must_stop_learning():
            break
        out_of_time = len(new_rows) < len(batch) and reading_is_over()  # still learn from what has been read
        if len(new_rows):
            rows, features = np.concatenate([rows, new_rows]), np.concatenate([features, new]) if len(rows) else new
        if not len(rows):
            continue
        model = model or _softmax_layer(features.shape[1], classes, penalty, settings.learning_rate)
        # The whitening changes little between rounds, so the layer goes on from the weights that it has.
        whiten = linear.Whitening.fit(features, targets[rows])
        callbacks = [LiveCharts(session, len(rows), lambda *_: session.progress("Learning", reader.seconds_left))]
        if batch is last or out_of_time:
            callbacks.insert(0, _halving(settings.learning_rate, epochs))
        penalty.strength.assign(linear.penalty(len(rows)))
        taught = _photos(whiten(features), targets[rows], linear.photo_weights(targets[rows]))
        checked = _photos(whiten(watched), targets[watched_rows]).batch(len(sample)) if len(watched) else None
        model.fit(
            taught.shuffle(len(rows), settings.seed).batch(settings.batch_size),
            validation_data=checked,
            shuffle=False,
            epochs=epochs,
            callbacks=callbacks,
            verbose=0,
        )
        head = Head((whiten.fold_in(*model.get_weights()),))
        if out_of_time:
            session.cut_short = True
            break
    if head is None:
        raise Stopped if session.cut_short else UserError("The photos are gone. Check that their drive is connected.")
    if reader.pace:
        estimate.record_pace(settings.recipe, reader.pace)
    if session.cut_short or len(session.dataset.part(VALIDATION)) >= ENOUGH_VALIDATION:
        return Learned(networks, head, None, FAMILIAR_AT_MOST)
    session.progress("Checking how far its confidence can be trusted", reader.seconds_left)
    logits = linear.out_of_fold(features, targets[rows], session.dataset.examples["group"].to_numpy()[rows], classes)
    return Learned(networks, head, (logits, targets[rows]), FAMILIAR_AT_MOST)


def _photos(*columns: np.ndarray) -> tf.data.Dataset:
    """Given arrays, Keras would trace a pipeline for each round, which takes longer than the round."""
    return tf.data.Dataset.from_tensor_slices(columns)


def _rounds(training: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The photos that each round adds, doubling the number per class."""
    start, per_class = 0, 2
    while (end := int((training["turn"] < per_class).sum())) < 0.75 * len(training):
        if end >= 1.5 * start:
            yield training.iloc[start:end]
            start = end
        per_class *= 2
    yield training.iloc[start:]


class _Penalty(keras.regularizers.Regularizer):
    """L2, with a strength that can be eased from round to round without compiling the model again."""

    def __init__(self) -> None:
        self.strength = keras.Variable(1.0, trainable=False)

    def __call__(self, kernel: keras.Variable) -> keras.KerasTensor:
        return self.strength / 2 * keras.ops.sum(keras.ops.square(kernel))


def _softmax_layer(width: int, classes: int, penalty: _Penalty, learning_rate: float) -> keras.Model:
    layer = keras.layers.Dense(classes, "softmax", kernel_initializer="zeros", kernel_regularizer=penalty)
    model = keras.Sequential([keras.Input((width,)), layer])
    optimiser = keras.optimizers.SGD(learning_rate, momentum=0.9)
    model.compile(optimiser, "sparse_categorical_crossentropy", metrics=["accuracy"], jit_compile=False)
    return model


def _halving(learning_rate: float, epochs: int) -> keras.callbacks.Callback:
    return keras.callbacks.LearningRateScheduler(
        lambda epoch: learning_rate / 2 ** sum(epoch >= drop * epochs for drop in DROPS)
    )
