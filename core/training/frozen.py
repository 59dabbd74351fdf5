"""Frozen networks under a Keras head that learns in rounds, so that it is useful from the first seconds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from ..background.jobs import Stopped
from ..datasets.layouts import TRAIN, VALIDATION
from ..embeddings.embedding import Columns
from ..embeddings.example import Example, examples_in
from ..errors import UserError
from ..models.head import Head
from ..networks.outputs import Output
from ..networks.published import Network
from . import estimate, linear
from .callback import LiveCharts
from .prior import prior
from .reading import Reader
from .recipes import RECIPES
from .residual import ResidualModel, halving
from .session import Learned, Session

WATCHED = 100  # validation photos behind the curves: all are read before the first point, so they are few
EARLY_EPOCHS = 4  # in each round but the last
ENOUGH_VALIDATION = 300  # with fewer, confidence is also calibrated out of fold
READING_SHARE = 0.7  # of a time limit
FAMILIAR_AT_MOST = 0.8


@dataclass(frozen=True)
class Read:
    """Photos that have been read. A row comes twice if an augmented view of it was read too."""

    rows: np.ndarray
    examples: list[Example]
    features: np.ndarray

    def __add__(self, more: "Read") -> "Read":
        if not (self.examples and more.examples):
            return self if self.examples else more
        return Read(
            np.r_[self.rows, more.rows], self.examples + more.examples, np.concatenate([self.features, more.features])
        )

    def among(self, wanted: set[Example]) -> "Read":
        kept = np.array([example in wanted for example in self.examples], bool)
        return Read(self.rows[kept], list(compress(self.examples, kept)), self.features[kept])

    @property
    def originals(self) -> slice:
        return slice(len(np.unique(self.rows)))


@dataclass(frozen=True)
class Fitted:
    head: Head
    prior: Head  # the part of the head that was not learned
    taught: Read
    watched: Read
    columns: Columns


def learn(session: Session) -> Learned:
    reader, batches = Reader(session, RECIPES[session.settings.recipe].frozen), rounds(session)
    session.plan(planned_epochs(session, batches))
    return learned(session, fit_head(session, reader, batches, watched_sample(session, WATCHED), READING_SHARE))


def rounds(session: Session) -> list[pd.DataFrame]:
    return list(_doubling(session.balanced(TRAIN)))


def planned_epochs(session: Session, batches: list[pd.DataFrame]) -> int:
    return (len(batches) - 1) * min(EARLY_EPOCHS, session.settings.epochs) + session.settings.epochs


def watched_sample(session: Session, size: int) -> pd.DataFrame:
    return session.balanced(VALIDATION).head(max(size, len(session.dataset.classes)))


def fit_head(
    session: Session, reader: Reader, batches: list[pd.DataFrame], sample: pd.DataFrame, reading_share: float
) -> Fitted:
    """Read the batches one by one, and fit after each. Reading ends at its share of a time limit."""
    settings, classes, networks = session.settings, session.dataset.classes, RECIPES[session.settings.recipe].frozen
    total, penalty, model, fitted = len(session.dataset.part(TRAIN)), _Penalty(), None, None

    def reading_is_over() -> bool:
        return session.must_stop_learning() or session.seconds_to_limit(reading_share) <= 0

    def read(examples: pd.DataFrame, message: str, give_up: Callable[[], bool]) -> Read:
        rows, features = reader.read(examples, message, give_up)
        return Read(rows, examples_in(examples.loc[rows]), features)

    watched = read(sample, "Reading the validation photos", session.must_stop_learning)
    taught, asked = Read(np.empty(0, int), [], np.empty((0, 0), np.float16)), 0
    for batch in batches:
        message = f"Reading photos {asked + 1:,} to {asked + len(batch):,} of {total:,}"
        new = read(batch, message if asked < total else "Reading photos in other colours and sizes", reading_is_over)
        if session.must_stop_learning():
            break
        out_of_time = len(new.rows) < len(batch) and reading_is_over()  # still learn from what has been read
        taught, asked = taught + new, asked + len(batch)
        if not taught.examples:
            continue
        targets, originals = session.targets[taught.rows], taught.originals
        model = model or _softmax_layer(taught.features.shape[1], len(classes), penalty, settings.learning_rate)
        # The whitening changes little between rounds, so the layer goes on from the weights that it has.
        whiten = linear.Whitening.fit(taught.features, targets, _leading(networks, reader.columns))
        known = prior(session.dataset.hints, reader.columns, taught.features[originals], targets[originals])
        epochs = settings.epochs if batch is batches[-1] else min(EARLY_EPOCHS, settings.epochs)
        callbacks = [LiveCharts(session, originals.stop, lambda *_: session.progress("Learning", reader.seconds_left))]
        if batch is batches[-1] or out_of_time:
            callbacks.insert(0, halving(settings.learning_rate, epochs))
        penalty.strength.assign(linear.penalty(len(targets)))
        photos = _photos(taught, whiten, known, targets, linear.photo_weights(targets))
        checked = (
            _photos(watched, whiten, known, session.targets[watched.rows]).batch(len(sample))
            if watched.examples
            else None
        )
        model.fit(
            photos.shuffle(len(targets), settings.seed).batch(settings.batch_size),
            validation_data=checked,
            shuffle=False,
            epochs=epochs,
            callbacks=callbacks,
            verbose=0,
        )
        (kernel, bias), (known_kernel, known_bias) = whiten.fold_in(*model.part.get_weights()), known.layers[0]
        fitted = Fitted(Head(((kernel + known_kernel, bias + known_bias),)), known, taught, watched, reader.columns)
        if out_of_time:
            session.cut_short = True
            break
    if fitted is None:
        raise Stopped if session.cut_short else UserError("The photos are gone. Check that their drive is connected.")
    if reader.pace:
        estimate.record_pace(settings.recipe, reader.pace)
    return fitted


def learned(session: Session, fitted: Fitted) -> Learned:
    networks, taught = RECIPES[session.settings.recipe].frozen, fitted.taught
    if session.cut_short or len(session.dataset.part(VALIDATION)) >= ENOUGH_VALIDATION:
        return Learned(networks, fitted.head, None, FAMILIAR_AT_MOST)
    session.progress("Checking how far its confidence can be trusted", 5)
    targets, groups = session.targets[taught.rows], session.dataset.examples["group"].to_numpy()[taught.rows]
    leading = _leading(networks, fitted.columns)
    logits = linear.out_of_fold(taught.features, targets, groups, len(session.dataset.classes), leading)
    logits += fitted.prior.logits(taught.features)
    return Learned(networks, fitted.head, (logits[taught.originals], targets[taught.originals]), FAMILIAR_AT_MOST)


def _leading(networks: tuple[Network, ...], columns: Columns) -> slice | None:
    return next((columns[network.key, Output.POOLED] for network in networks if network.text_aligned), None)


def _photos(read: Read, whiten: linear.Whitening, known: Head, *columns: np.ndarray) -> tf.data.Dataset:
    """Given arrays, Keras would trace a pipeline for each round, which takes longer than the round."""
    return tf.data.Dataset.from_tensor_slices(((whiten(read.features), known.logits(read.features)), *columns))


def _doubling(training: pd.DataFrame) -> Iterator[pd.DataFrame]:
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


def _softmax_layer(width: int, classes: int, penalty: _Penalty, learning_rate: float) -> ResidualModel:
    layer = keras.layers.Dense(classes, kernel_initializer="zeros", kernel_regularizer=penalty)
    layer.build((None, width))
    optimiser = keras.optimizers.SGD(learning_rate, momentum=0.9)
    return ResidualModel(layer, optimiser, keras.losses.SparseCategoricalCrossentropy(from_logits=True))
