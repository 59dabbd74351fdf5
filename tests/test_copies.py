"""Copies are known for what they are, in a dataset and by a model, and photos that only look alike are not."""

import shutil
from dataclasses import replace
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageEnhance

from core.datasets import copies
from core.datasets.dataset import open_dataset
from core.embeddings.embedding import Embedding
from core.embeddings.example import Example
from core.exchange import sharing
from core.media import photos
from core.media.files import File
from core.media.selection import photos_at
from core.models import library
from core.networks.outputs import Output
from core.progress import quietly
from core.recognition.identification import Identification
from core.recognition.learned import learned_from, originals_of
from core.reports.comparison import compare
from core.reports.records import records
from core.storage import caches, workspace
from tests.support.copies import COPIES, WINGS, airliner, with_aircraft, with_noise
from tests.support.pictures import scene, write_classes

SKY = (110, 155, 215)
GROUND = scene(0, SKY, (300, 200))


def write(root, pictures, **options):
    """Into two classes by turns."""
    for number, picture in enumerate(pictures):
        (root / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        picture.save(root / "ab"[number % 2] / f"{number}.jpg", **options)
    return root


def every_photo(root):
    dataset = open_dataset(root)
    return pd.concat([dataset.examples, dataset.left_out]).set_index("file")


def series(count, ground=GROUND, share=0.15):
    return [with_aircraft(ground, seed, share, wing) for seed, wing in zip(range(count), cycle(WINGS))]


@pytest.mark.parametrize("kind", COPIES)
def test_copies_are_caught_and_only_one_picture_is_set_aside(tmp_path, kind):
    (make, quality), random = COPIES[kind], np.random.default_rng(0)
    originals = [with_aircraft(scene(seed, SKY, (300, 200)), seed, 0.4, "swept") for seed in range(6)]
    write(tmp_path, [one for photo in originals for one in (photo, make(photo, random))], quality=quality - 1)
    for number, photo in enumerate(originals):
        photo.save(tmp_path / f"a/{2 * number}.jpg", quality=95)
    table = every_photo(tmp_path)
    assert table["near_copy"].value_counts().tolist() == [2] * 6
    assert table["picture"].nunique() == (6 if kind in ("resized", "saved again") else 12)


@pytest.mark.parametrize(
    "pictures",
    [
        pytest.param(lambda: series(9, Image.new("RGB", (1800, 1200), SKY), 0.015), id="specks on a plain sky"),
        pytest.param(lambda: series(12, Image.new("RGB", (600, 400), SKY), 0.1), id="a plain sky"),
        pytest.param(lambda: map(with_noise, series(20), range(20)), id="a fixed camera"),
        pytest.param(lambda: map(with_noise, series(2), range(2)), id="two from a fixed camera"),
        pytest.param(lambda: map(airliner, range(12)), id="liveries"),
        pytest.param(lambda: [Image.new("RGB", (99, 66), colour) for colour in ("red", "#4c4c4c")], id="blanks"),
    ],
)
def test_different_photos_that_look_alike_are_all_kept_apart(tmp_path, pictures):
    table = every_photo(write(tmp_path, pictures()))
    assert table["group"].is_unique


def test_many_copies_in_other_tones_are_not_taken_for_a_fixed_camera(tmp_path):
    table = every_photo(write(tmp_path, map(ImageEnhance.Brightness(series(1)[0]).enhance, np.linspace(0.6, 1, 10))))
    assert table["near_copy"].nunique() == 1 and table["picture"].is_unique


def test_a_far_aircraft_is_still_known_when_resized(tmp_path):
    pictures = series(3, Image.new("RGB", (1800, 1200), SKY), 0.03)
    table = every_photo(write(tmp_path, [*pictures, pictures[0].reduce(2)]))
    assert sorted(table.index[table["picture"].duplicated(keep=False)]) == ["a/0.jpg", "b/3.jpg"]


def test_white_subjects_on_a_transparent_ground_are_different(tmp_path):
    for seed in range(4):
        (folder := tmp_path / "ab"[seed % 2]).mkdir(exist_ok=True)
        cut_out = Image.new("RGBA", (96, 72), "white")
        cut_out.putalpha(scene(seed).convert("L").point(lambda level: 255 * (level > 95)))
        cut_out.save(folder / f"{seed}.png")
    assert len(open_dataset(tmp_path).examples) == 4


def test_a_copy_is_found_in_a_crowd_by_opening_few_pairs_and_those_once(tmp_path, monkeypatch):
    opened, really = [], copies.resemblance
    monkeypatch.setattr(copies, "resemblance", lambda *pair: opened.append(pair) or really(*pair))
    pictures = series(150)
    table = every_photo(write(tmp_path, [*pictures, pictures[77].resize((240, 160))]))
    assert sorted(table.index[table["near_copy"].duplicated(keep=False)]) == ["a/150.jpg", "b/77.jpg"]
    assert len(opened) < 30
    opened.clear()
    scene(1).save(tmp_path / "a/new.jpg")
    assert len(every_photo(tmp_path)) == 152 and not opened


def test_a_roboflow_stem_relates_photos_of_one_class_only(tmp_path):
    for seed, (part, label, stem) in enumerate(
        [("train", "a", 1), ("train", "b", 2), ("test", "a", 2), ("test", "b", 1), ("test", "b", 2)]
    ):
        (tmp_path / part / label).mkdir(parents=True, exist_ok=True)
        scene(seed).save(tmp_path / part / label / f"{stem}_jpg.rf.{seed:032x}.jpg")
    assert [name[:8] for name in open_dataset(tmp_path).skipped["file"]] == ["test/b/2"]


def test_different_airliners_in_one_pose_are_not_copies(data):
    assert every_photo(data / "side-views")["near_copy"].is_unique


@pytest.fixture
def asked(model, tmp_path):
    """A folder of new photos and of copies, each of which is named after the part that its original is in."""
    folder, table = write_classes(tmp_path / "asked", {"red": 3}, first_seed=500), library.examples(model.card.id)
    for part in ("train", "validation", "test"):
        original = photos.decode(table.query("split == @part and label == 'red'")["source"].iloc[0]).image
        for kind in ("saved again", "mirrored", "cut from one side"):
            COPIES[kind][0](original, np.random.default_rng(0)).save(folder / f"red/{part} {kind}.jpg", quality=60)
        original.resize((72, 54)).save(folder / f"red/{part} resized.jpg")
    return folder


@pytest.mark.parametrize("is_old", [False, True])
def test_identify_knows_copies_of_training_and_validation_photos(model, asked, is_old):
    if is_old:
        model = replace(model, memory=replace(model.memory, validation=None, validation_rows=None))
        workspace.discard(caches.SKETCHES.file)
    for _ in ("read", "recalled"):
        (identification := Identification(model, photos_at(asked), False)).run()
        for entry, record in zip(identification.entries, records(identification), strict=True):
            assert record["trained_on"] == entry.file.name.startswith(("red/train", "red/validation")), entry.file.name


def test_compare_does_not_score_copies(model, asked):
    assert compare([model, model], asked, quietly).remarks == [
        "Not scored: 8 photos that one of the models learned from."
    ]


def test_embeddings_decide_where_the_photos_did_not_come_with_the_model(model, tmp_path):
    sharing.write(model.card, tmp_path / "shared", False, quietly)
    shutil.rmtree(caches.SKETCHES.file.parent)
    model = library.load(sharing.read(tmp_path / "shared", "", quietly))
    assert originals_of(model).unsketched
    # The tiny networks make nearly the same of any photo, so the memory is made up.
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(64, 64)))[0]
    taught, validation = vectors[: len(model.memory.rows)].copy(), vectors[-len(model.memory.validation) :]
    taught[1:6] = 0.995 * vectors[1] + 0.1 * vectors[50:55]  # a fixed camera
    model = replace(model, memory=replace(model.memory, taught=taught, validation=validation))
    new = [0.99 * taught[0] + 0.1 * vectors[55], validation[0], vectors[1], 0.9 * taught[0] + 0.4 * vectors[55]]
    embeddings = [Embedding({("any", Output.POOLED): vector}) for vector in new]
    examples = [Example(File("new.jpg", b""), str(number)) for number in range(4)]
    learned = learned_from(model, examples, [None] * 4, lambda at: [embeddings[one] for one in at])
    assert learned.tolist() == [True, True, False, False]
