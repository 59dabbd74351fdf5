"""Each photo goes through each network once, and answers are worked out from what that gave."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from core.embeddings import detection
from core.media import photos
from core.media.files import File
from core.media.listing import Entry
from core.media.selection import photos_at
from core.models.head import Head
from core.networks import readiness, runtime
from core.networks.outputs import Output
from core.networks.published import DETR, DINOV2_SMALL, SIGLIP
from core.recognition.answer import answer_photo
from core.recognition.identification import Identification
from core.storage import caches, workspace
from tests.support.pictures import encoded, scene, write_classes


@pytest.fixture
def runs(monkeypatch):
    """How often each network has run. In place of DETR's are two aircraft, the second of them doubtful."""
    counts, really_run, classes = Counter(), runtime.run, np.zeros((2, 92))
    classes[:, detection.AIRPLANE] = 0.99, 0.85
    found = {Output.CLASSES: classes, Output.BOXES: np.array([[0.25, 0.3, 0.4, 0.4], [0.75, 0.7, 0.3, 0.3]])}

    def run(network, pixels):
        counts.update([network.key])
        return found if network == DETR else really_run(network, pixels)

    for cache in caches.ALL:
        cache.memory.clear()
    monkeypatch.setattr(runtime, "run", run)
    monkeypatch.setattr(readiness, "make_ready", lambda *_: None)
    return counts


@pytest.fixture(params=["on disk", "dropped"])
def entries(request, tmp_path):
    found = photos_at(write_classes(tmp_path, {"x": 5}, first_seed=500))
    return found if request.param == "on disk" else [Entry(entry.file.loaded(), "") for entry in found]


def identify(model, entries, find=True):
    return Identification(model, entries, find).run()


def test_another_head_or_threshold_opens_no_photo_and_runs_no_network(model, entries, runs, monkeypatch):
    first = identify(model, entries)
    assert runs == {SIGLIP.key: 15, DINOV2_SMALL.key: 15, DETR.key: 5}
    runs.clear()
    monkeypatch.delattr(photos, "decode")
    assert identify(model, entries) == first
    assert {one.guess.predicted for one in identify(model, entries, find=False)} == {"red"}
    contrary = replace(model, head=Head((tuple(-array for array in model.head.layers[0]),)))
    assert "red" not in {one.guess.predicted for one in identify(contrary, entries)}
    timid = replace(model, card=replace(model.card, limits=replace(model.card.limits, confidence=1.01)))
    assert [{one.guess.verdict for one in answers} for answers in (first, identify(timid, entries))] == [
        {"sure"},
        {"unsure"},
    ]
    assert not runs


def test_retuning_the_detector_serves_no_stale_boxes(model, entries, runs, monkeypatch):
    assert {len(answer.aircraft) for answer in identify(model, entries)} == {2}
    monkeypatch.setattr(detection, "CONVINCED", 0.9)
    assert {len(answer.aircraft) for answer in identify(model, entries)} == {1}


def test_photos_that_training_read_are_not_read_again(model, colours, runs):
    on_disk = photos_at(colours)
    assert len(identify(model, [*on_disk, Entry(on_disk[0].file.loaded(), "")], find=False)) == 61
    assert not runs


def test_an_interrupted_folder_goes_on_and_a_changed_photo_is_done_again(model, tmp_path, runs):
    def interrupt(message, done, total):
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Identification(model, photos_at(write_classes(tmp_path, {"x": 60}, first_seed=500)), False).run(interrupt)
    assert 20 <= runs[SIGLIP.key] < 60
    scene(1, (40, 180, 60)).save(tmp_path / "x/photo500.jpg")
    assert [one.guess.predicted for one in identify(model, photos_at(tmp_path), False)] == ["green"] + ["red"] * 59
    assert runs[SIGLIP.key] == 61


def test_photos_in_memory_leave_nothing_on_disk(model, runs):
    def on_disk():
        return {path: path.is_file() and path.read_bytes() for path in workspace.home().rglob("*")}

    before, files = on_disk(), [File("private.jpg", encoded(scene(seed))) for seed in (900, 901)]
    assert identify(model, [Entry(files[0], "")])[0].aircraft and answer_photo(model, files[1], find=True).aircraft
    assert on_disk() == before
    assert len(caches.PREVIEWS.memory) == 1  # of a guest's photo or a camera frame, no picture is kept at all
