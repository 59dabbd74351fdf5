import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from core.background import jobs
from core.datasets.dataset import open_dataset
from core.datasets.split import Plan
from core.errors import UserError
from core.models import library
from core.models.card import best_epoch
from core.models.head import softmax
from core.progress import quietly
from core.recognition.answer import answer_photo
from core.storage import documents, workspace
from core.training import estimate
from core.training.points import history
from core.training.recipes import CLASSIC, QUICK, STANDARD
from core.training.start import Order, start_training
from tests.support.pictures import write_classes
from tests.support.runs import ENDLESS, until_learning


def test_a_run_reads_in_growing_rounds_and_saves_a_folder_that_explains_itself(model):
    run = model.card.training
    assert sorted({epoch.photos for epoch in run.history}) == [6, 12, 24, 42]
    assert [epoch.number for epoch in run.history] == list(range(1, 23))
    assert run.history[-1].learning_rate == pytest.approx(STANDARD.defaults.learning_rate / 8)
    assert best_epoch(run.history) == min(run.history[-10:], key=lambda epoch: epoch.validation_loss)
    assert run.score_sentence == "Right on 12 of 12 photos it had never seen (100.0%)."
    assert history(jobs.latest(jobs.Kind.TRAIN).status()) == run.history
    assert {path.suffix for path in library.folder(model.card.id).iterdir()} == {".json", ".safetensors"}
    assert (model.card.classes, model.card.knows_aircraft) == (["blue", "green", "red"], False)


def test_the_saved_test_answers_are_what_identify_says(model):
    rows, probabilities = library.test_answers(model.card.id)
    for source, shares in zip(library.examples(model.card.id)["source"].iloc[rows], probabilities, strict=True):
        guess = answer_photo(model, source).guess
        assert guess.predicted == model.card.classes[shares.argmax()]
        assert guess.verdict == "unfamiliar" or guess.confidence == pytest.approx(shares.max(), abs=0.01)


def test_test_photos_choose_nothing_and_the_seed_decides_the_rest(tiny_networks, tmp_path):
    models = []
    for version in (1, 2):
        write_classes(tmp_path / f"{version}/train", {"a": 12, "b": 12})
        write_classes(
            tmp_path / f"{version}/test",
            {"b": 3, "a": 3} if version == 1 else {"a": 3, "b": 2},
            first_seed=100 * version,
        )
        models.append(
            library.load(start_training(open_dataset(tmp_path / str(version)), QUICK.defaults, "same").wait(quietly))
        )
    first, second = models
    np.testing.assert_allclose(first.head.layers[0][0], second.head.layers[0][0], rtol=1e-3, atol=1e-4)
    assert first.card.limits.familiar == pytest.approx(second.card.limits.familiar)
    assert (first.card.training.right, second.card.training.right) == (0, 5)
    assert (first.card.name, second.card.name) == ("same", "same 2")


def test_one_or_two_photos_a_class_train_and_say_what_was_not_measured(tiny_networks, tmp_path):
    dataset = open_dataset(write_classes(tmp_path, {"a": 1, "b": 2}))
    model = library.load(start_training(dataset, QUICK.defaults).wait(quietly))
    assert "no score" in model.card.training.score_sentence
    assert [answer_photo(model, source).guess.predicted for source in dataset.examples["source"]] == ["a", "b", "b"]


def test_pressing_twice_is_one_run_others_wait_and_stop_keeps_the_model(tiny_networks, colours):
    dataset = open_dataset(colours)
    job = start_training(dataset, ENDLESS)
    assert start_training(dataset, ENDLESS) == job
    until_learning(job)
    waiting = start_training(dataset, replace(ENDLESS, seed=1))
    assert any("Waiting" in status.message for status in waiting.watch())
    assert jobs.latest(jobs.Kind.TRAIN) == job
    waiting.stop()
    assert list(waiting.watch())[-1].state == "stopped"
    job.stop()
    run = library.load(job.wait(quietly)).card.training
    assert run.stopped_early
    assert len(run.history) < 1000
    assert len(library.cards()) == 1


def test_a_time_limit_ends_the_run_with_a_model(tiny_networks, colours, monkeypatch):
    from core.training import run, session

    clock, reporter = SimpleNamespace(now=0.0), jobs.Reporter(jobs.Job(workspace.home("jobs", "train", "here")))
    reporter.publish = lambda point: setattr(clock, "now", clock.now + 3)  # each epoch takes three seconds
    for module in (run, session):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: clock.now))
    order = Order(colours, Plan(), replace(ENDLESS, minutes=1), "timed")
    training = library.load(run.train_job(order, reporter)).card.training
    assert (training.stopped_early, training.seconds, training.tested) == (True, 48, 12)  # a fifth is kept for the test


def test_a_killed_worker_is_shown_as_failed_and_harms_no_model(model, colours):
    job = start_training(open_dataset(colours), ENDLESS)
    until_learning(job)
    psutil.Process(int((job.folder / "pid").read_text())).kill()
    with pytest.raises(UserError, match="cut short"):
        job.wait(quietly)
    assert library.cards() == [model.card]


def test_a_small_laptop_is_warned_and_offered_a_batch_that_fits(colours, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8e9, available=4e9))
    dataset = open_dataset(colours)
    cost = estimate.estimate(dataset, CLASSIC.defaults)
    assert cost.batch_that_fits == 8
    with pytest.raises(UserError, match="Batches of 8 fit"):
        start_training(dataset, CLASSIC.defaults)
    assert not estimate.estimate(dataset, CLASSIC.settings(batch_size=8)).warning
    assert not estimate.estimate(dataset, STANDARD.defaults).warning


def test_the_classic_head_is_the_scripts_and_folds_exactly():
    from core.training.classic import classic_head, folded

    head, random = classic_head(3), np.random.default_rng(0)
    head.build((None, 16))
    head.set_weights([random.uniform(0.1, 1, weight.shape) - 0.5 * (weight.ndim == 2) for weight in head.get_weights()])
    _, dense, dropout, _ = head.layers
    assert (dense.units, dense.kernel_regularizer.l2, dropout.rate) == (256, pytest.approx(0.016), 0.45)
    features = random.normal(size=(5, 16)).astype(np.float32)
    np.testing.assert_allclose(softmax(folded(head).logits(features)), head(features), atol=1e-4)


def test_classic_trains_and_identifies(real_networks, tmp_path):
    dataset = open_dataset(write_classes(tmp_path, {"a": 7, "b": 7}))
    model = library.load(start_training(dataset, CLASSIC.settings(epochs=2, batch_size=4)).wait(quietly))
    assert [epoch.learning_rate for epoch in model.card.training.history] == pytest.approx([0.001, 0.001])
    assert (model.card.own_network, model.card.training.tested) == ("efficientnet", 2)
    assert answer_photo(model, dataset.examples["source"][0]).guess.predicted in ("a", "b")


def test_a_model_from_a_newer_release_is_named_as_such(model):
    file = library.folder(model.card.id) / library.CARD
    documents.write(file, json.loads(file.read_text()) | {"format": 99})
    with pytest.raises(UserError, match="newer Planespotter"):
        library.load(model.card.id)
