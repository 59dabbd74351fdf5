"""Train the small convolutional network from nothing, on pictures that are shrunk once and held in memory."""

import math
import time
from contextlib import closing
from functools import partial
from typing import Any

import keras
import numpy as np
import pandas as pd
from keras import layers
from PIL import Image

from ..background.jobs import Stopped
from ..background.threads import in_order
from ..datasets.layouts import TRAIN, VALIDATION
from ..embeddings.example import Example, examples_in
from ..errors import UserError
from ..media import painting, photos
from ..media.files import FileError
from ..models import library
from ..models.head import Head
from ..networks.published import SIDE
from ..networks.small_cnn import SMALL_SIDE, untrained
from . import checkpoint
from .batches import Batches
from .clock import Clock
from .points import Filters
from .recipes import SMALL_CNN
from .session import TESTING_SHARE, Learned, Session

ARCHITECTURE = "small_cnn"
WATCHED = 1000  # validation photos behind the curves
SHIFT, STRETCH = 3, 0.1  # how far a picture may be moved, in pixels, and pulled out of shape
FRAMING = (0.85, 1.25)  # how much of it is in view: everyday photos leave more room round their subject
REFLECTED = np.pad(np.arange(SMALL_SIDE), SMALL_SIDE // 2, "reflect")  # the rows of a picture twice the size
DROPS = (0.55, 0.75, 0.9)  # how far through the run the learning rate falls to a third
READING_SHARES = {VALIDATION: 0.1, TRAIN: 0.4}  # of a time limit, by which each part's reading must end
SNAPSHOTS = 40  # of the filters, at most


def learn(session: Session) -> Learned:
    settings, shrinking = session.settings, _Shrinking(session)
    session.plan(settings.epochs)
    watched = shrinking.read(session.balanced(VALIDATION).head(WATCHED), READING_SHARES[VALIDATION])
    pictures, targets = shrinking.read(session.balanced(TRAIN), READING_SHARES[TRAIN])
    if not len(pictures):
        raise UserError("The photos are gone. Check that their drive is connected.")
    network = untrained(ARCHITECTURE, SMALL_SIDE)
    vote = layers.Dense(len(session.dataset.classes), "softmax", kernel_initializer="zeros")
    model = keras.Model(network.inputs[0], vote(layers.Dropout(0.2)(network.outputs[0])))
    optimiser = keras.optimizers.Adamax(settings.learning_rate, weight_decay=0.1)
    model.compile(optimiser, "sparse_categorical_crossentropy", metrics=["accuracy"], jit_compile=False)

    def load(rows: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        return np.array([augment(picture, random) for picture in pictures[rows]], np.float32), targets[rows]

    clock = Clock(session, SMALL_CNN, len(pictures), afterwards=shrinking.seconds_for_all)
    checkpoint.fit(
        model,
        Batches(len(pictures), load, settings, even=True),
        clock,
        [keras.callbacks.LearningRateScheduler(partial(_learning_rate, clock)), _Filters(session)],
        validation_data=watched if len(watched[0]) else None,
        validation_batch_size=128,
    )
    own = library.own_network(ARCHITECTURE, network.get_weights(), session.reporter.job.folder / library.NETWORK)
    kernel, bias = vote.get_weights()
    return Learned((own,), Head(((kernel, bias),)))


def shrunk(image: Image.Image) -> np.ndarray:
    """What the saved network's first layer makes of a photo, to the nearest whole number."""
    return np.asarray(Image.fromarray(photos.squash(image, SIDE)).reduce(SIDE // SMALL_SIDE))


def augment(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The picture framed a little differently and perhaps mirrored, so that it cannot be learned by heart."""
    halves = SMALL_SIDE / 2 * random.uniform(*FRAMING) * random.uniform(1 - STRETCH, 1 + STRETCH, 2)
    centre = SMALL_SIDE + random.uniform(-SHIFT, SHIFT, 2)
    surrounded = Image.fromarray(picture[REFLECTED][:, REFLECTED])
    box = np.concatenate([centre - halves, centre + halves]).tolist()
    framed = np.asarray(surrounded.resize((SMALL_SIDE, SMALL_SIDE), Image.Resampling.BICUBIC, tuple(box)))
    return framed[:, ::-1] if random.random() < 0.5 else framed


def _learning_rate(clock: Clock, epoch: int, present: float) -> float:
    """It comes down in good time when there is a time limit, and a resumed run never takes it back up."""
    settings, spent = clock.session.settings, clock.seconds_learning
    by_time = spent / (spent + max(clock.session.seconds_to_limit(1 - TESTING_SHARE), 1e-9))
    return min(present, settings.learning_rate / 3 ** sum(max(epoch / settings.epochs, by_time) >= at for at in DROPS))


class _Shrinking:
    """Reads photos into small pictures, of 3 kB each, and tells the time left meanwhile."""

    def __init__(self, session: Session) -> None:
        self.session, self.photos = session, len(session.dataset.part(TRAIN))
        self.learning = Clock(session, SMALL_CNN, self.photos).seconds_left(0)
        self.started, self.count, self.per_photo = time.monotonic(), 0, 0.0

    @property
    def seconds_for_all(self) -> float:
        """All are read again at the end."""
        return len(self.session.dataset.examples) * self.per_photo

    def read(self, examples: pd.DataFrame, share: float) -> tuple[np.ndarray, np.ndarray]:
        """Pictures and targets, for as many of the examples as can be read within `share` of a time limit."""
        session = self.session
        rows: list[int] = []
        pictures = np.empty((len(examples), SMALL_SIDE, SMALL_SIDE, 3), np.uint8)
        with closing(in_order(_picture, examples_in(examples))) as stream:
            for row, picture in zip(examples.index, stream, strict=True):
                if session.must_stop_learning():
                    raise Stopped
                if picture is not None:
                    pictures[len(rows)] = picture
                    rows.append(row)
                self._report()
                if len(rows) >= len(session.dataset.classes) and session.seconds_to_limit(share) <= 0:
                    break
        return pictures[: len(rows)], session.targets[rows]

    def _report(self) -> None:
        self.count += 1
        self.per_photo = (time.monotonic() - self.started) / (self.count + 10)  # the first few come slowly
        reading = max(self.photos - self.count, 0) * self.per_photo
        self.session.progress("Shrinking the photos", reading + self.learning + self.seconds_for_all)


def _picture(example: Example) -> np.ndarray | None:
    try:
        return shrunk(example.image())
    except FileError:
        return None


class _Filters(keras.callbacks.Callback):
    """Publishes the first layer's filters, from before the first step onwards."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def on_train_begin(self, logs: Any = None) -> None:
        self._publish(len(self.session.history))

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        epochs = self.session.settings.epochs
        if (epochs - 1 - epoch) % math.ceil(epochs / SNAPSHOTS) == 0:
            self._publish(epoch + 1)

    def _publish(self, epoch: int) -> None:
        kernel = next(layer for layer in self.model.layers if isinstance(layer, layers.Conv2D)).kernel.numpy()
        strip = painting.png_url(painting.filter_strip(kernel))
        self.session.reporter.publish(Filters(strip, kernel.shape[-1], epoch))
