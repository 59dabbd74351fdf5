"""The small-cnn recipe, CIFAR-10, and looking inside a network."""

import shutil
import time

import keras
import numpy as np
import pytest

from core.background import jobs
from core.datasets import builtin, cifar
from core.datasets.dataset import open_dataset
from core.embeddings.embedding import embed_image
from core.errors import UserError
from core.exchange import export_formats
from core.lessons import inside, last_run, tapping
from core.media import photos
from core.models import library
from core.models.head import softmax
from core.networks import efficientnet, small_cnn
from core.networks.published import SIDE
from core.progress import quietly
from core.recognition.answer import guess_image
from core.storage import workspace
from core.training.points import Filters, history
from core.training.recipes import SMALL_CNN
from core.training.session import Session
from core.training.small_cnn import augment, learn, shrunk
from core.training.start import start_training
from tests.support.pictures import reference_picture, scene, write_classes
from tests.support.tiny_efficientnet import shrink_efficientnet

RED = scene(777)


@pytest.fixture(scope="module")
def stopped_run(colours, tmp_path_factory):
    """One real run, asked for far more epochs than it is allowed to finish."""
    with pytest.MonkeyPatch.context() as patch:
        folders = {name: str(tmp_path_factory.mktemp("small")) for name in ("PLANESPOTTER_HOME", "PLANESPOTTER_CACHE")}
        for name, folder in folders.items():
            patch.setenv(name, folder)
        job = start_training(open_dataset(colours), SMALL_CNN.settings(epochs=1000, batch_size=16))
        for status in job.watch():
            if len(history(status)) >= 30:
                job.stop()
        return folders, job


@pytest.fixture
def small(stopped_run, monkeypatch):
    folders, job = stopped_run
    for name, folder in folders.items():
        monkeypatch.setenv(name, folder)
    return library.load(job.wait(quietly))


@pytest.fixture
def reporter():
    return jobs.Reporter(jobs.Job(workspace.home("jobs", "test", "one")))


def test_it_learns_from_nothing_and_stop_keeps_the_model(small):
    assert small.card.training.stopped_early
    assert small.card.training.accuracy == 1
    assert guess_image(small, RED).predicted == "red"


def test_its_filters_are_published_as_they_change(stopped_run):
    first, second, *_ = stopped_run[1].status().published(Filters)
    assert (first.after, second.after, first.count) == (0, 25, 32)
    assert first.filters != second.filters


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
def test_it_loads_in_plain_keras(small, tmp_path, suffix):
    export_formats.as_keras(small, quietly).save(tmp_path / f"model{suffix}")
    loaded = keras.models.load_model(tmp_path / f"model{suffix}", compile=False)
    theirs = loaded(photos.squash(RED, SIDE)[None].astype(np.float32))[0]
    np.testing.assert_allclose(softmax(small.logits(embed_image(RED, small.extractors))), theirs, atol=1e-3)


def test_a_look_inside_ends_in_the_answer_that_identify_gives(small):
    assert [card.id for card in inside.convolutional_models()] == [small.card.id]
    inside.open_up(small.card.id, quietly)
    journey = inside.journey(photos.squash(RED, SIDE), small)
    assert journey.filters.shape == (5, 5, 3, 32)
    assert [stage.shape[1:] for stage in journey.stages] == [(16, 32), (8, 64), (8, 64), (4, 128), (4, 128)]
    np.testing.assert_allclose(journey.vector, journey.stages[-1].max(axis=(0, 1)))
    assert journey.top[0] == ("red", pytest.approx(guess_image(small, RED).confidence, abs=1e-4))
    np.testing.assert_allclose(journey.seen, shrunk(RED), atol=0.55)  # it trained on what the saved network sees


@pytest.mark.parametrize("make", [efficientnet.untrained, efficientnet.stock])
def test_trained_and_imported_efficientnets_are_tapped_at_every_stage(monkeypatch, make):
    shrink_efficientnet(monkeypatch)
    vector, *maps = tapping.tapped(make("b3")).outputs
    assert [one.shape[1] for one in maps] == [224, 112, 112, 56, 56]  # the photo, the stem, two blocks and the top
    assert vector.shape[1:] == maps[-1].shape[3:]


def test_the_pretrained_network_knows_a_warplane(real_networks):
    inside.open_up(None, quietly)
    journey = inside.journey(photos.squash(photos.decode(builtin.samples()[0]).image, SIDE), None)
    assert [stage.shape[2] for stage in journey.stages] == [40, 24, 32, 48, 96, 136, 232, 384, 1536]
    assert (journey.stages[-1].shape, journey.classes, journey.top[0][0]) == ((7, 7, 1536), 1000, "warplane")


def test_a_time_limit_ends_it_and_vanished_photos_do_not(tmp_path, reporter):
    dataset = open_dataset(write_classes(tmp_path, {"red": 3, "green": 3, "blue": 3}))
    shutil.rmtree(tmp_path / "blue")
    session = Session(dataset, SMALL_CNN.settings(epochs=1000, minutes=60), reporter)
    record = session.record

    def use_up_the_time(epoch):
        record(epoch)
        session.started = time.monotonic() - 3600 * (epoch.number >= 2)

    session.record = use_up_the_time
    learned = learn(session)
    assert session.cut_short
    assert len(session.history) == 2
    assert session.history[-1].photos == (dataset.part("train")["label"] != "blue").sum()
    assert learned.extractors[0].weights.exists()


def test_stop_while_reading_leaves_no_model(colours, reporter):
    reporter.job.stop()
    with pytest.raises(jobs.Stopped):
        learn(Session(open_dataset(colours), SMALL_CNN.defaults, reporter))


def test_augmented_pictures_differ_but_keep_their_look():
    picture, random = reference_picture(small_cnn.SMALL_SIDE, small_cnn.SMALL_SIDE), np.random.default_rng(0)
    versions = np.array([augment(picture, random) for _ in range(200)])
    assert versions.shape[1:] == picture.shape
    assert len(np.unique(versions, axis=0)) == 200
    np.testing.assert_allclose(versions.mean(axis=(0, 1, 2)), picture.mean(axis=(0, 1)), atol=8)


def test_one_click_gives_a_small_dataset_more_epochs(colours):
    assert last_run.one_click_settings(open_dataset(colours)).epochs == last_run.MOST_EPOCHS


def test_cifar_becomes_a_dataset_with_its_own_test_part(monkeypatch, reporter):
    pictures = np.random.default_rng(0).integers(0, 256, (40, 32, 32, 3), np.uint8)
    labels = np.arange(40).reshape(-1, 1) % 10
    parts = ((pictures[:30], labels[:30]), (pictures[30:], labels[30:]))
    monkeypatch.setattr(keras.datasets.cifar10, "load_data", lambda: parts)
    cifar.fetch_job(None, reporter)
    assert cifar.zip_file().exists()  # or else the next line would start a real download
    dataset = open_dataset(builtin.locate(cifar.NAME))
    assert (dataset.name, dataset.classes) == ("CIFAR-10", list(cifar.CLASSES))
    [dog] = dataset.part("test").query("label == 'dog'")["source"]
    assert np.array_equal(photos.decode(dog).image, pictures[35])


def test_a_failed_cifar_download_says_what_to_do(monkeypatch, reporter):
    def fail():
        raise Exception("URL fetch failure")

    monkeypatch.setattr(keras.datasets.cifar10, "load_data", fail)
    with pytest.raises(UserError, match="Check the internet connection"):
        cifar.fetch_job(None, reporter)
    assert not cifar.zip_file().exists()
