"""Train the small convolutional network from nothing, on pictures that are shrunk once and held in memory."""

import math
import time
from contextlib import closing
from typing import Any

import keras
import numpy as np
import pandas as pd
from keras import layers
from PIL import Image

from core import photos
from core.datasets.layouts import TRAIN, VALIDATION
from core.errors import UserError
from core.files import File, FileError
from core.jobs import Stopped
from core.lessons import painting
from core.models import library
from core.models.head import Head
from core.networks.published import SIDE
from core.networks.small_cnn import SMALL_SIDE, untrained
from core.parallel import in_order
from core.photos import Box
from core.recognition.features import example_image
from core.training import estimate
from core.training.callback import LiveCharts
from core.training.recipes import SMALL_CNN
from core.training.session import TESTING_SHARE, Learned, Session

ARCHITECTURE = "small_cnn"
WATCHED = 1000  # validation photos behind the curves
SHIFT, STRETCH = 3, 0.1  # how far a picture may be moved, in pixels, and pulled out of shape
FRAMING = (0.85, 1.25)  # how much of it is in view: everyday photos leave more room round their subject
REFLECTED = np.pad(np.arange(SMALL_SIDE), SMALL_SIDE // 2, "reflect")  # the rows of a picture twice the size
DROPS = (0.55, 0.75, 0.9)  # how far through the run the learning rate falls to a third
READING_SHARES = {VALIDATION: 0.1, TRAIN: 0.4}  # of a time limit, by which each part's reading must end
SNAPSHOTS = 40  # of the filters, at most


def learn(session: Session) -> Learned:
    settings, clock = session.settings, _Clock(session)
    session.plan(settings.epochs)
    watched = _read(session.balanced(VALIDATION).head(WATCHED), READING_SHARES[VALIDATION], clock)
    pictures, targets = _read(session.balanced(TRAIN), READING_SHARES[TRAIN], clock)
    if not len(pictures):
        raise UserError("The photos are gone. Check that their drive is connected.")
    network = untrained(ARCHITECTURE, SMALL_SIDE)
    vote = layers.Dense(len(session.dataset.classes), "softmax", kernel_initializer="zeros")
    model = keras.Model(network.inputs[0], vote(layers.Dropout(0.2)(network.outputs[0])))
    optimiser = keras.optimizers.Adamax(settings.learning_rate, weight_decay=0.1)
    model.compile(optimiser, "sparse_categorical_crossentropy", metrics=["accuracy"], jit_compile=False)
    clock.photos = len(pictures)
    model.fit(
        _Batches(pictures, targets, session),
        validation_data=watched if len(watched[0]) else None,
        validation_batch_size=128,
        epochs=settings.epochs,
        shuffle=False,
        callbacks=[
            keras.callbacks.LearningRateScheduler(clock.learning_rate),
            LiveCharts(session, len(pictures), clock.tick),
            _Filters(session),
        ],
        verbose=0,
    )
    own = library.own_network(ARCHITECTURE, network.get_weights(), session.reporter.job.folder / library.NETWORK)
    kernel, bias = vote.get_weights()
    return Learned((own,), Head(((kernel, bias),)))


def shrunk(image: Image.Image) -> np.ndarray:
    """What the saved network's first layer makes of a photo, to the nearest whole number."""
    return np.asarray(Image.fromarray(photos.squash(image, SIDE)).reduce(SIDE // SMALL_SIDE))


def varied(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The picture framed a little differently and perhaps mirrored, so that it cannot be learned by heart."""
    halves = SMALL_SIDE / 2 * random.uniform(*FRAMING) * random.uniform(1 - STRETCH, 1 + STRETCH, 2)
    centre = SMALL_SIDE + random.uniform(-SHIFT, SHIFT, 2)
    surrounded = Image.fromarray(picture[REFLECTED][:, REFLECTED])
    box = np.concatenate([centre - halves, centre + halves]).tolist()
    framed = np.asarray(surrounded.resize((SMALL_SIDE, SMALL_SIDE), Image.Resampling.BICUBIC, tuple(box)))
    return framed[:, ::-1] if random.random() < 0.5 else framed


def _read(examples: pd.DataFrame, share: float, clock: "_Clock") -> tuple[np.ndarray, np.ndarray]:
    """Pictures (3 kB each) and targets, for as many of the examples as can be read within `share` of a time limit."""

    def read(example: tuple[File, str, Box | None]) -> np.ndarray | None:
        try:
            return shrunk(example_image(*example))
        except FileError:
            return None

    session = clock.session
    rows: list[int] = []
    pictures = np.empty((len(examples), SMALL_SIDE, SMALL_SIDE, 3), np.uint8)
    with closing(in_order(read, examples[["source", "digest", "box"]].itertuples(index=False))) as stream:
        for row, picture in zip(examples.index, stream, strict=True):
            if session.must_stop_learning():
                raise Stopped
            if picture is not None:
                pictures[len(rows)] = picture
                rows.append(row)
            clock.photo_read()
            if len(rows) >= len(session.dataset.classes) and session.seconds_to_limit(share) <= 0:
                break
    return pictures[: len(rows)], session.targets[rows]


class _Batches(keras.utils.PyDataset):
    def __init__(self, pictures: np.ndarray, targets: np.ndarray, session: Session) -> None:
        super().__init__()
        self.pictures, self.targets, self.session = pictures, targets, session
        self.on_epoch_end()

    def __len__(self) -> int:
        return math.ceil(len(self.pictures) / self.session.settings.batch_size)

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        rows = self.batches[index]
        pictures = [varied(picture, self.session.random) for picture in self.pictures[rows]]
        return np.array(pictures, np.float32), self.targets[rows]

    def on_epoch_end(self) -> None:
        # Of even size, because a last batch of one or two would throw batch normalisation off.
        self.batches = np.array_split(self.session.random.permutation(len(self.pictures)), len(self))


class _Filters(keras.callbacks.Callback):
    """Publishes the first layer's filters, from before the first step onwards."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def on_train_begin(self, logs: Any = None) -> None:
        self._publish(0)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        epochs = self.session.settings.epochs
        if (epochs - 1 - epoch) % math.ceil(epochs / SNAPSHOTS) == 0:
            self._publish(epoch + 1)

    def _publish(self, epoch: int) -> None:
        kernel = next(layer for layer in self.model.layers if isinstance(layer, layers.Conv2D)).kernel.numpy()
        strip = painting.png_url(painting.filter_strip(kernel))
        self.session.reporter.publish({"filters": strip, "count": kernel.shape[-1], "after": epoch})


class _Clock:
    """Tells the time left, and brings the learning rate down in good time when there is a time limit."""

    def __init__(self, session: Session) -> None:
        self.session, self.photos = session, len(session.dataset.part(TRAIN))
        self.pace = estimate.pace(SMALL_CNN.key)
        self.started, self.read, self.per_read, self.second_step = time.monotonic(), 0, 0.0, 0.0

    def photo_read(self) -> None:
        self.read += 1
        self.per_read = (time.monotonic() - self.started) / (self.read + 10)  # the first few come slowly
        self._report("Shrinking the photos", 0, max(self.photos - self.read, 0))

    def tick(self, epoch: int, step: int) -> None:
        settings = self.session.settings
        steps = math.ceil(self.photos / settings.batch_size)
        done = epoch * steps + step
        if done <= 1:  # the first step also builds the graph
            self.second_step = time.monotonic()
        elif done > 50:
            per_photo = (time.monotonic() - self.second_step) / ((done - 1) * self.photos / steps)
            self.pace = per_photo / SMALL_CNN.seconds_per_step_photo
            if step == 0 and self.photos >= 2000:  # with fewer, the pause between epochs is what gets measured
                estimate.record_pace(SMALL_CNN.key, self.pace)
        self._report(f"Epoch {epoch + 1} of {settings.epochs}", done / steps, 0)

    def learning_rate(self, epoch: int) -> float:
        settings = self.session.settings
        spent = time.monotonic() - self.second_step if epoch else 0
        by_time = spent / (spent + max(self.session.seconds_to_limit(1 - TESTING_SHARE), 1e-9))
        return float(settings.learning_rate / 3 ** sum(max(epoch / settings.epochs, by_time) >= at for at in DROPS))

    def _report(self, message: str, epochs_done: float, unread: int) -> None:
        learning = (self.session.settings.epochs - epochs_done) * self.photos * SMALL_CNN.seconds_per_step_photo
        reading = (unread + len(self.session.dataset.examples)) * self.per_read  # all are read again at the end
        self.session.progress(message, self.pace * learning + reading + SMALL_CNN.seconds_fixed / 2)
