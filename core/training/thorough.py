"""A frozen head first. Then a copy of DINOv2's last block is fine-tuned, and its logits are added to that head's."""

import time
from typing import Any

import keras
import numpy as np
from safetensors.numpy import load_file

from core.datasets.layouts import TRAIN
from core.models import library
from core.models.card import best_epoch
from core.models.head import Head, centred
from core.networks.blocks import Tensors
from core.networks.last_block import LastBlock
from core.networks.own import TUNED_DINOV2
from core.networks.weights import download
from core.recognition.varied import varied
from core.training import frozen, linear
from core.training.adding import Adding, halving
from core.training.batches import Batches
from core.training.branch import Branch, smoothed_loss
from core.training.callback import LiveCharts
from core.training.frozen import Fitted, Read
from core.training.reading import Reader
from core.training.recipes import THOROUGH
from core.training.session import TESTING_SHARE, Learned, Session
from core.training.tokens import Tokens

WATCHED = 400  # validation photos: they decide whether fine-tuning is kept, so they are more than for the curves alone
WATCHING_SHARE, READING_SHARE = 0.15, 0.55  # of a time limit
SLOWER = 15  # the block's learning rate, against the frozen head's
HALF_SHARE_AT = 4000  # training photos. With fewer the block overfits, so its logits count for less
SECONDS_TO_CONVERT = 30


def learn(session: Session) -> Learned:
    affordable = session.seconds_to_limit(WATCHING_SHARE) / sum(n.seconds_per_photo for n in THOROUGH.frozen)
    sample = frozen.watched_sample(session, int(min(affordable, WATCHED)))
    batches = frozen.rounds(session)
    batches.append(varied(session.balanced(TRAIN).head(THOROUGH.varied_photos)))
    training = [id_ for batch in batches for id_ in batch["id"]]
    tokens = Tokens(THOROUGH.frozen[-1], sample["id"].tolist(), training if len(sample) else [])
    reader = Reader(session, THOROUGH.frozen, batches[-1]["id"].tolist(), tokens)
    reader.seconds_after = session.settings.epochs * len(training) * THOROUGH.seconds_per_step_photo
    session.plan(frozen.planned_epochs(session, batches) + session.settings.epochs * bool(len(sample)))
    fitted = frozen.fit_head(session, reader, batches, sample, READING_SHARE)
    was_cut_short, session.cut_short = session.cut_short, False  # reading may have ended to leave time for this
    tuned = _fine_tune(session, fitted, tokens) if fitted.watched.ids and not session.must_stop_learning() else None
    session.cut_short |= was_cut_short
    return tuned or frozen.learned(session, fitted)


def _fine_tune(session: Session, fitted: Fitted, tokens: Tokens) -> Learned | None:
    """None unless some epoch is right on more validation photos than the frozen head was."""
    settings, start = session.settings, best_epoch(session.history)
    with_tokens = fitted.taught.among(tokens.ids)
    if not start or len(np.unique(session.targets[with_tokens.rows])) < len(session.dataset.classes):
        return None
    taught = _batches(session, fitted.head, with_tokens, tokens, is_training=True)
    session.progress("Getting ready to fine-tune", THOROUGH.seconds_per_step_photo * settings.epochs * taught.photos)
    block = LastBlock(Tensors(load_file(download(tokens.network))))
    width = len(block.final[0])
    branch = Branch(block, fitted.taught.features[:, -2 * width : -width], session.targets[fitted.taught.rows])
    rate, share = settings.learning_rate / SLOWER, start.photos / (start.photos + HALF_SHARE_AT)
    model = Adding(branch, keras.optimizers.Adam(rate), smoothed_loss, share)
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
    ids, targets, settled = np.array(read.ids), session.targets[read.rows], head.logits(read.features)
    weights = linear.photo_weights(targets)

    def load(some: np.ndarray, random: np.random.Generator) -> tuple[Any, np.ndarray, np.ndarray]:
        inputs = tokens.get(ids[some].tolist(), random if is_training else None), settled[some].astype(np.float32)
        return inputs, targets[some], weights[some]

    return Batches(len(ids), load, session.settings)
