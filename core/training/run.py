"""A training job from start to end: wait its turn, learn by the recipe, calibrate, test, save."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime

import keras
import numpy as np
from filelock import FileLock, Timeout

from .. import lazy, words
from ..background.jobs import Reporter, Stopped
from ..datasets import places
from ..datasets.dataset import open_dataset
from ..datasets.layouts import TEST, TRAIN, VALIDATION
from ..errors import UserError
from ..models import library, ready_made
from ..models.card import Card, Limits, Training
from ..models.head import Head, softmax, unit
from ..models.model import Memory, Model
from ..networks import convert, readiness
from ..networks.own import OwnNetwork
from ..networks.published import Network
from ..networks.runtime import runner
from ..storage import workspace
from . import calibration
from .reading import Reader
from .recipes import RECIPES, STANDARD
from .session import Learned, Session
from .start import Order

GRACE = 1.0  # seconds of reading that each last step still gets after Stop or the time limit

lazy.resolve(STANDARD.learn)  # so that a worker on standby has it loaded


def train_job(request: Order, reporter: Reporter) -> str:
    """Returns the saved model's id."""
    recipe = RECIPES[request.settings.recipe]
    with _turn(reporter):
        readiness.make_ready(recipe.frozen, reporter.progress_or_stop)
        started = time.monotonic()
        dataset = open_dataset(request.root, reporter.progress_or_stop, request.plan).taught
        dataset.check_trainable()
        keras.utils.set_random_seed(request.settings.seed)
        session = Session(dataset, request.settings, reporter, started)
        try:
            learned = lazy.resolve(recipe.learn)(session)
        except Stopped:
            if reporter.job.stop_wanted:
                raise
            raise UserError("The time ran out before anything was learned. Allow more time.") from None
        try:
            return _finish(session, learned, request.name).id
        finally:
            (reporter.job.folder / library.NETWORK).unlink(missing_ok=True)


@contextmanager
def _turn(reporter: Reporter) -> Iterator[None]:
    """Runs wait for each other: two at once would each take twice as long, and twice the memory."""
    lock = FileLock(workspace.home("jobs") / "training.lock")
    while not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(timeout=0.3)
        if not lock.is_locked:
            reporter.progress_or_stop("Waiting for another run to finish", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _finish(session: Session, learned: Learned, name: str) -> Card:
    dataset, own = session.dataset, next((e for e in learned.extractors if isinstance(e, OwnNetwork)), None)
    # Converting a fine-tuned network takes half a minute. After Stop that is left for its first use.
    can_run = not (own and own.base and session.reporter.job.stop_wanted)
    if own and can_run:
        session.reporter.progress("Saving the best epoch", 0, 0)
        runner.cache_clear()  # the converter needs the memory that the frozen networks hold
        convert.prepare(own)
    reader = Reader(session, learned.extractors)
    test = dataset.part(TEST).sample(frac=1, random_state=session.settings.seed)  # any first few are a fair sample
    remembering = Reader(session, learned.tuned_from) if learned.tuned_from else reader
    memory, head, limits = _calibrate(session, learned, reader, remembering)
    comparable = ready_made.text_columns(remembering.columns)
    tested, features = reader.read(
        test if can_run else test[:0], "Testing on photos it has never seen", _after_grace(session)
    )
    probabilities = softmax(head.logits(features)) if len(tested) else np.empty((0, len(dataset.classes)))

    notes = list(dataset.caveats)
    if reader.gone:
        notes.append(f"{words.count(len(reader.gone), 'photo')} vanished or changed during the run.")
    training = Training(
        dataset=str(dataset.root),
        dataset_id=places.id_of(dataset.root),
        dataset_name=dataset.name,
        plan=dataset.plan,
        settings=session.settings,
        history=session.history,
        seconds=time.monotonic() - session.started,
        right=int((probabilities.argmax(axis=1) == session.targets[tested]).sum()),
        tested=len(tested),
        test_size=len(set(test.index) - reader.gone),
        stopped_early=session.cut_short,
        notes=notes,
    )
    networks = [extractor.key for extractor in learned.extractors if isinstance(extractor, Network)]
    card = Card(
        id=workspace.new_id(),
        name=name,
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        classes=dataset.classes,
        networks=networks,
        own_network=own.architecture if own else "",
        own_digest=own.digest if own else "",
        limits=limits,
        knows_aircraft=ready_made.are_aircraft(dataset.classes, memory.taught[:, comparable] if comparable else None),
        training=training,
    )
    return library.save(Model(card, learned.extractors, head, memory), dataset.examples, tested, probabilities)


def _calibrate(session: Session, learned: Learned, reader: Reader, remembering: Reader) -> tuple[Memory, Head, Limits]:
    held = [(np.empty((0, len(session.dataset.classes))), np.empty(0, int))]
    if learned.out_of_fold:
        logits, targets = learned.out_of_fold
        answered = ~np.isnan(logits).any(axis=1)
        held.append((logits[answered], targets[answered]))
    # Learning may have ended at its share of a time limit, and what is left of that belongs to the test.
    hurry = _after_grace(session, share=0.85)
    validation = session.dataset.examples[:0] if learned.tuned_from else session.balanced(VALIDATION)
    rows, features = reader.read(validation, "Reading the validation photos", hurry)
    if len(rows):
        held.append((learned.head.logits(features), session.targets[rows]))
    logits, targets = (np.concatenate(column) for column in zip(*held, strict=True))
    factor = calibration.inverse_temperature(logits, targets)

    studied = session.balanced(TRAIN).head(session.history[-1].photos + len(reader.gone))
    rows, features = remembering.read(studied, "Remembering the training photos", _after_grace(session, share=0.85))
    memory = Memory(unit(features.astype(np.float32)), rows)
    checked, features = remembering.read(
        session.balanced(VALIDATION), "Remembering the validation photos", _after_grace(session, share=0.85)
    )
    if len(rows) and len(checked):
        memory = replace(memory, validation=unit(features.astype(np.float32)), validation_rows=checked)
    near_copies = session.dataset.examples["near_copy"].to_numpy()[rows]
    return (
        memory,
        learned.head.scaled(factor),
        calibration.limits(logits * factor, memory.taught, near_copies, learned.familiar_at_most),
    )


def _after_grace(session: Session, share: float = 1.0) -> Callable[[], bool]:
    end = time.monotonic() + GRACE
    return lambda: time.monotonic() > end and (session.reporter.job.stop_wanted or session.seconds_to_limit(share) <= 0)
