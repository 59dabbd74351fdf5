from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file

from core.background import jobs
from core.datasets.dataset import open_dataset
from core.embeddings import augmentation
from core.embeddings.embedding import embed_image
from core.embeddings.example import Example
from core.exchange import sharing
from core.models import library
from core.models.card import best_epoch
from core.models.head import softmax
from core.networks import readiness
from core.networks.published import DINOV2_BASE, SIDE
from core.networks.weights import weights_file
from core.progress import quietly
from core.storage import caches, documents, workspace
from core.training import tokens
from core.training.points import Finished, history, planned_epochs
from core.training.recipes import THOROUGH
from core.training.start import start_training
from tests.support.pictures import reference_picture, scene

EPOCHS = 2
WATCHED = Example(None, "watched")


def test_the_block_that_is_trained_is_the_block_that_is_saved(tiny_networks, tmp_path):
    from core.networks import convert
    from core.networks.blocks import Tensors
    from core.networks.last_block import LastBlock
    from core.networks.own import TUNED_DINOV2

    pixels = reference_picture(SIDE, SIDE)[None].astype(np.float32)
    vector, _, _, before_last = (output.numpy() for output in convert.build(DINOV2_BASE)(pixels))
    block, inputs = LastBlock(Tensors(load_file(weights_file(DINOV2_BASE)))), (before_last[:, 0], before_last[:, 1:])
    np.testing.assert_allclose(block(inputs), vector, atol=1e-5)

    for weight in block.weights:
        weight.assign_add(np.random.default_rng(0).normal(0, 0.2, weight.shape))
    saved = convert.build(library.own_network(TUNED_DINOV2, block.trained(), tmp_path / "weights"))(pixels)
    assert np.abs(saved[-1] - vector).max() > 0.01
    np.testing.assert_allclose(saved[-1], block(inputs), atol=1e-4)
    np.testing.assert_allclose(saved[0], vector, atol=1e-5)

    with caches.TOKENS.open(tokens.Kept) as store:
        kept = tokens.Tokens(store, DINOV2_BASE, [WATCHED], [])
        kept.keep(WATCHED, before_last[0])
        np.testing.assert_allclose(block(kept.get([WATCHED])), block(inputs), atol=5e-3)


def test_fine_tuning_that_does_no_better_is_not_kept(tiny_networks, colours):
    job = start_training(open_dataset(colours), THOROUGH.settings(epochs=EPOCHS))
    model = library.load(job.wait(quietly))
    run = model.card.training
    assert best_epoch(run.history) in run.history[-2 * EPOCHS : -EPOCHS]
    assert best_epoch(run.history).validation_accuracy == run.accuracy == 1
    assert model.extractors == THOROUGH.frozen
    assert len(history(job.status())) == planned_epochs(job.status())
    assert run.history[-1].photos == len(model.memory.rows) == 42


@pytest.fixture
def tune(tiny_networks, colours, monkeypatch):
    """A run in this process, whose fine-tuning has only to beat being always wrong."""
    from core.training import run, thorough

    charts = thorough.LiveCharts
    monkeypatch.setattr(thorough, "LiveCharts", lambda *given, to_beat: charts(*given, to_beat=0))

    def train(stop_when=lambda point: False, seed=0):
        job = jobs.Job(workspace.home("jobs", "train", "here"))
        reporter = jobs.Reporter(job)
        monkeypatch.setattr(jobs, "start", lambda kind, request: request)
        request = start_training(open_dataset(colours), THOROUGH.settings(epochs=EPOCHS, seed=seed))
        documents.write(job.folder / "request.json", request)
        reporter.publish = lambda point: stop_when(point) and job.stop()
        return library.load(run.train_job(request, reporter))

    return train


def test_a_fine_tuned_model_answers_as_it_was_tested_and_can_be_shared(tune, tmp_path):
    model = tune()
    assert model.card.networks == ["siglip_large"] and model.extractors[1].base == DINOV2_BASE
    assert best_epoch(model.card.training.history) in model.card.training.history[-EPOCHS:]
    assert model.card.training.accuracy == 1

    sharing.write(model.card, tmp_path / "m.planespotter", False, quietly)
    received = library.load(sharing.read(tmp_path / "m.planespotter", "", quietly))
    rows, probabilities = library.test_answers(model.card.id)
    for example, shares in zip(library.examples(model.card.id).iloc[rows].itertuples(), probabilities, strict=True):
        embedding = embed_image(Example(example.source, example.digest).image(), received.extractors)
        assert softmax(received.logits(embedding)) == pytest.approx(shares, abs=0.01)
        assert received.familiarity([embedding])[0] > received.card.limits.familiar


def test_stop_keeps_the_fine_tuned_epoch_without_waiting_to_convert_it(tune):
    seen = SimpleNamespace(planned=0)

    def after_the_first_tuned_epoch(point):
        seen.planned = getattr(point, "planned", seen.planned)
        return isinstance(point, Finished) and point.epoch.number == seen.planned - EPOCHS + 1

    model = tune(after_the_first_tuned_epoch, seed=1)
    assert model.card.training.stopped_early and "stopped before" in model.card.training.score_sentence
    assert readiness.missing(model.extractors) == [model.extractors[1]]


def test_tokens_stay_within_their_budget_and_are_reused():
    cache, one = replace(caches.TOKENS, budget=3e6), np.random.default_rng(0).normal(size=(257, 768)).astype(np.float32)
    for name, count, all_fit in (("few", 10, True), ("more", 40, True), ("too many", 200, False)):
        examples = [Example(None, f"{name} {number}") for number in range(count)]
        with cache.open(tokens.Kept) as store:
            kept = tokens.Tokens(store, DINOV2_BASE, [WATCHED], examples)
            assert (kept.examples >= set(examples)) == all_fit
            for example in list(kept.wanted):
                kept.keep(example, one)
        with cache.open(tokens.Kept) as store:
            again = tokens.Tokens(store, DINOV2_BASE, [WATCHED], examples)
            assert not again.wanted and again.get([WATCHED])[1].shape == (1, 256, 768)
        assert cache.file.stat().st_size <= 1.05 * cache.budget


@pytest.mark.parametrize("image", [scene(1), Image.new("RGB", (1, 1), "red")])
def test_an_augmented_view_is_always_the_same_one(image):
    first, again, other = (np.asarray(augmentation.augment(image, seed)) for seed in "aab")
    assert np.array_equal(first, again) and not np.array_equal(first, other)
