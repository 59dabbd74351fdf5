"""Models with made-up test answers."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from core.datasets.layouts import TEST, TRAIN
from core.datasets.split import Plan
from core.media.files import File
from core.models import library
from core.models.card import Card, Epoch, Training
from core.models.head import Head, softmax
from core.models.model import Memory, Model
from core.storage import workspace
from core.training.recipes import QUICK


def made_up_model(
    classes: Sequence[str], truth: np.ndarray, shares: np.ndarray, photos: Sequence[Path], taught: int = 0
) -> Card:
    """Save a model that gave these test answers. It has no real weights: it is only for drawing results."""
    targets = np.concatenate([truth, np.arange(taught) % len(classes)]).astype(int)
    files = [(file := File.at(path), file.digest()) for path in photos]
    rows = [
        (
            f"{n:032x}",
            files[n % len(files)][1],
            files[n % len(files)][0].name,
            files[n % len(files)][0],
            classes[target],
        )
        for n, target in enumerate(targets)
    ]
    table = pd.DataFrame(rows, columns=["id", "digest", "file", "source", "label"])
    table = table.assign(box=None, split=[TEST] * len(truth) + [TRAIN] * taught)
    history = [Epoch(n, taught, 0.003, 1 / n, 1 - 0.5 / n, 0.3 + 1 / n, 0.8 - 0.5 / n, True) for n in range(1, 31)]
    right = int((shares.argmax(axis=1) == truth).sum())
    run = Training("", "made up", Plan(), QUICK.defaults, history, 60, right, len(truth), len(truth), False)
    card = Card(workspace.new_id(), "Made up", datetime.now().astimezone().isoformat(), list(classes), [], training=run)
    head = Head(((np.zeros((1, len(classes))), np.zeros(len(classes))),))
    model = Model(card, (), head, Memory(np.empty((0, 1)), np.empty(0, int)))
    return library.save(model, table, np.arange(len(truth)), shares)


def random_answers(classes: int, photos: int) -> tuple[np.ndarray, np.ndarray]:
    """True classes, and probabilities that are right about three times in four."""
    random = np.random.default_rng(0)
    truth, logits = random.integers(classes, size=photos), random.normal(size=(photos, classes))
    logits[np.arange(photos), truth] += 0.72 * np.log(classes)
    logits[np.arange(photos), truth ^ 1 if classes % 2 == 0 else truth] += 1  # each class has a look-alike
    return truth, softmax(3 * logits)
