"""A frozen head first. Then a copy of DINOv2's last block is fine-tuned, and its logits are added to that head's."""

import time
from typing import Any

import keras
import numpy as np
from safetensors.numpy import load_file

from ..datasets.layouts import TRAIN
from ..embeddings.example import examples_in
from ..models import library
from ..models.card import best_epoch
from ..models.head import Head, centred
from ..networks.blocks import Tensors
from ..networks.last_block import LastBlock
from ..networks.outputs import Output
from ..networks.own import TUNED_DINOV2
from ..networks.weights import download
from ..storage import caches
from . import frozen, linear
from .batches import Batches
from .branch import Branch, smoothed_loss
from .callback import LiveCharts
from .frozen import Fitted, Read
from .reading import Reader
from .recipes import THOROUGH
from .residual import ResidualModel, halving
from .session import TESTING_SHARE, Learned, Session
from .tokens import Kept, Tokens

WATCHED = 400  # validation photos: they decide whether fine-tuning is kept, so they are more than for the curves alone
WATCHING_SHARE, READING_SHARE = 0.15, 0.55  # of a time limit
SLOWER = 15  # the block's learning rate, against the frozen head's
HALF_SHARE_AT = 4000  # training photos. With fewer the block overfits, so its logits count for less
SECONDS_TO_CONVERT = 30


def learn(session: Session) -> Learned:
    affordable = session.seconds_to_limit(WATCHING_SHARE) / sum(n.seconds_per_photo for n in THOROUGH.frozen)
    sample = frozen.watched_sample(session, int(min(affordable, WATCHED)))
    batches = frozen.rounds(session)
    batches.append(session.balanced(TRAIN).head(THOROUGH.augmented_photos).assign(augmented=True))
    training = [example for batch in batches for example in examples_in(batch)]
    with caches.TOKENS.open(Kept) as store:
        tokens = Tokens(store, THOROUGH.frozen[-1], examples_in(sample), training if len(sample) else [])
        reader = Reader(session, THOROUGH.frozen, examples_in(batches[-1]), tokens)
        reader.seconds_after = session.settings.epochs * len(training) * THOROUGH.seconds_per_step_photo
        session.plan(frozen.planned_epochs(session, batches) + session.settings.epochs * bool(len(sample)))
        fitted = frozen.fit_head(session, reader, batches, sample, READING_SHARE)
        was_cut_short, session.cut_short = session.cut_short, False  # reading may have ended to leave time for this
        can_tune = fitted.watched.examples and not session.must_stop_learning()
        tuned = _fine_tune(session, fitted, tokens) if can_tune else None
    session.cut_short |= was_cut_short
    return tuned or frozen.learned(session, fitted)


def _fine_tune(session: Session, fitted: Fitted, tokens: Tokens) -> Learned | None:
    """None unless some epoch is right on more validation photos than the frozen head was."""
    settings, start = session.settings, best_epoch(session.history)
    with_tokens = fitted.taught.among(tokens.examples)
    if not start or len(np.unique(session.targets[with_tokens.rows])) < len(session.dataset.classes):
        return None
    taught = _batches(session, fitted.head, with_tokens, tokens, is_training=True)
    session.progress("Getting ready to fine-tune", THOROUGH.seconds_per_step_photo * settings.epochs * taught.photos)
    block = LastBlock(Tensors(load_file(download(tokens.network))))
    pooled = fitted.taught.features[:, fitted.columns[tokens.network.key, Output.POOLED]]
    branch = Branch(block, pooled, session.targets[fitted.taught.rows])
    rate, share = settings.learning_rate / SLOWER, start.photos / (start.photos + HALF_SHARE_AT)
    model = ResidualModel(branch, keras.optimizers.Adam(rate), smoothed_loss, share)
    began, allowed = time.monotonic(), session.seconds_to_limit(1 - TESTING_SHARE) - SECONDS_TO_CONVERT
    if allowed <= 0:
        session.cut_short = True
        return None

    def on_step(epoch: int, step: int) -> None:
        done, spent = epoch * len(taught) + step, time.monotonic() - began
        left = (settings.epochs * len(taught) - done) * (spent + 3) / (done + 30)
        session.progress(f"Fine-tuning, epoch {epoch + 1} of {settings.epochs}", left + 2 * SECONDS_TO_CONVERT)
        session.cut_short |= spent > allowed

    charts = LiveCharts(session, start.photos, on_step, to_beat=start.validation_accuracy)
    watched = _batches(session, fitted.head, fitted.watched, tokens, is_training=False)
    slowing = halving(rate, settings.epochs, lambda: (time.monotonic() - began) / allowed)
    callbacks = [taught.dealer(), slowing, charts]
    model.fit(taught, validation_data=watched, epochs=settings.epochs, shuffle=False, callbacks=callbacks, verbose=0)
    if not charts.best_weights:
        return None
    (kernel, bias), (top_kernel, top_bias) = fitted.head.layers[0], branch.folded()
    head = Head(((np.concatenate([kernel, share * top_kernel]), bias + share * top_bias),))
    own = library.own_network(TUNED_DINOV2, block.trained(), session.reporter.job.folder / library.NETWORK)
    batches = (watched[index] for index in range(len(watched)))
    answers = [(settled + share * branch(inputs).numpy(), targets) for (inputs, settled), targets, _ in batches]
    logits, targets = (np.concatenate(column) for column in zip(*answers, strict=True))
    held_out = (centred(logits), targets)
    return Learned((*THOROUGH.frozen[:-1], own), head, held_out, frozen.FAMILIAR_AT_MOST, THOROUGH.frozen)


def _batches(session: Session, head: Head, read: Read, tokens: Tokens, is_training: bool) -> Batches:
    """Tokens come from disk as they are needed, so memory does not grow with the dataset."""
    targets, settled = session.targets[read.rows], head.logits(read.features)
    weights = linear.photo_weights(targets)

    def load(some: np.ndarray, random: np.random.Generator) -> tuple[Any, np.ndarray, np.ndarray]:
        examples = [read.examples[position] for position in some]
        inputs = tokens.get(examples, random if is_training else None), settled[some].astype(np.float32)
        return inputs, targets[some], weights[some]

    return Batches(len(targets), load, session.settings)
