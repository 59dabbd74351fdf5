"""The recipes that train a whole network go on from their last epoch."""

import shutil
from dataclasses import replace

import keras
import numpy as np
import pytest
from safetensors.numpy import load_file

from core.background import jobs
from core.curation import edits
from core.datasets.dataset import open_dataset
from core.networks import convert
from core.networks.published import SIDE
from core.storage import workspace
from core.training import checkpoint, classic, small_cnn
from core.training.points import history
from core.training.recipes import CLASSIC, SMALL_CNN
from core.training.session import Session
from tests.support.pictures import write_classes


class PowerCut(Exception):
    pass


@pytest.fixture
def learn(tmp_path, monkeypatch):
    """Runs a recipe in this process, with six numbers in place of EfficientNet. Each name is a job of its own."""

    def stand_in(*_):
        pixels = keras.Input((SIDE, SIDE, 3))
        return keras.Model(pixels, keras.layers.Dense(6)(keras.layers.GlobalAveragePooling2D()(pixels / 255)))

    def run(name, settings, cut_in_epoch=None):
        job = jobs.Job(workspace.home("jobs", "test", name))
        (job.folder / "events.jsonl").write_bytes(b"")
        session, steps = Session(open_dataset(tmp_path), settings, jobs.Reporter(job)), []

        def progress(message, seconds_left):
            if message.startswith("Epoch"):
                steps.append(len(session.history) + 1)
            if cut_in_epoch in steps:
                raise PowerCut

        session.progress = progress
        keras.utils.set_random_seed(settings.seed)
        try:
            learned = (classic if settings.recipe == CLASSIC.key else small_cnn).learn(session)
        except PowerCut:
            return job, steps, None
        assert history(job.status()) == session.history  # the charts get the earlier epochs too
        return session.history, steps, learned.head.tensors() | load_file(learned.extractors[0].weights)

    monkeypatch.setattr(convert, "build", stand_in)
    # The validation photos contradict the others, so the best epoch is an early one and patience runs out.
    write_classes(tmp_path / "train", {"a": 5, "b": 5})
    write_classes(tmp_path / "valid", {"b": 2, "a": 2}, first_seed=100)
    write_classes(tmp_path / "test", {"a": 1, "b": 1}, first_seed=200)
    return run


def assert_same(one, other):
    np.testing.assert_allclose(*([list(vars(epoch).values()) for epoch in run[0]] for run in (one, other)), rtol=1e-4)
    for name, array in one[2].items():
        np.testing.assert_allclose(array, other[2][name], atol=1e-5)


def test_the_small_cnn_ends_as_if_it_had_not_been_interrupted(learn):
    settings = SMALL_CNN.settings(epochs=4, batch_size=5)
    whole = learn("whole", settings)
    learn("cut", settings, cut_in_epoch=3)
    resumed = learn("cut", settings)
    assert resumed[1] == [3, 3, 4, 4]
    assert_same(whole, resumed)


def test_classic_keeps_its_best_epoch_and_its_patience(learn):
    settings = CLASSIC.settings(batch_size=5, learning_rate=0.01)
    whole = learn("whole", settings)
    last = whole[0][-1]
    assert last.number < settings.epochs and last.learning_rate < whole[0][0].learning_rate
    learn("cut", settings, cut_in_epoch=last.number - 1)
    resumed = learn("cut", settings)
    assert set(resumed[1]) == {last.number - 1, last.number}
    assert_same(whole, resumed)
    after_learning = learn("cut", settings)  # as when it is killed during the test
    assert after_learning[1] == []
    assert_same(whole, after_learning)


def test_a_checkpoint_serves_only_the_same_photos_and_settings(learn, tmp_path):
    settings = CLASSIC.settings(batch_size=5)
    job = learn("cut", settings, cut_in_epoch=2)[0]
    assert learn("cut", replace(settings, seed=1), cut_in_epoch=1)[1] == [1]
    assert learn("cut", settings, cut_in_epoch=2)[1] == [2]
    spoiled = shutil.copytree(job.folder, job.folder.with_name("spoiled")) / "unfinished" / checkpoint.FILE
    spoiled.write_bytes(spoiled.read_bytes()[:-10])
    assert learn("spoiled", settings, cut_in_epoch=1)[1] == [1]
    edits.leave_out(dataset := open_dataset(tmp_path), dataset.part("train")[:1])
    assert learn("cut", settings, cut_in_epoch=1)[1] == [1]
