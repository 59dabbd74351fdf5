import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.embeddings.detection import AIRPLANE, BIRD, DETECTION_SIDE, KITE, aircraft_among, detect_aircraft
from core.media.files import File
from core.media.photos import Photo, decode, with_margin
from core.networks.published import DETR, DETR_SIZE
from tests.support.halves import in_tuning_half
from tests.support.pictures import reference_picture

SIZE = (1000, 500)
CAR = 3


def found(*guesses, size=SIZE):
    """What is made of guesses written as (class, score, box in pixels of SIZE)."""
    classes = np.zeros((len(guesses), 92))
    for row, (kind, score, _) in zip(classes, guesses, strict=True):
        row[[kind, -1]] = score, 1 - score
    corners = np.array([box for _, _, box in guesses]) / (*SIZE, *SIZE)
    shapes = np.hstack([(corners[:, :2] + corners[:, 2:]) / 2, corners[:, 2:] - corners[:, :2]])
    return aircraft_among(classes, shapes, size)


def test_boxes_are_whole_pixels_inside_the_photo_and_largest_first():
    boxes = found((AIRPLANE, 0.99, (10, 20, 110, 70)), (AIRPLANE, 0.9, (600, -30, 1040, 300)))
    assert boxes == [(600, 0, 1000, 300), (10, 20, 110, 70)]
    assert {type(edge) for box in boxes for edge in box} == {int}


@pytest.mark.parametrize(
    ("guess", "counts"),
    [
        ((AIRPLANE, 0.5, (100, 100, 400, 300)), False),
        ((CAR, 0.99, (100, 100, 140, 120)), False),
        ((BIRD, 0.99, (100, 100, 400, 300)), False),
        ((BIRD, 0.99, (100, 100, 140, 120)), True),
        ((KITE, 0.99, (100, 100, 140, 120)), True),
        ((AIRPLANE, 0.99, (100, 100, 100, 300)), False),
    ],
)
def test_what_counts_as_an_aircraft(guess, counts):
    assert bool(found(guess)) == counts


def test_a_box_under_a_pixel_is_dropped():
    assert found((AIRPLANE, 0.99, (100, 100, 140, 120)), size=(2, 2)) == []


def test_repeated_guesses_are_averaged():
    assert found((AIRPLANE, 0.9, (100, 100, 400, 300)), (AIRPLANE, 0.9, (120, 100, 420, 300))) == [(110, 100, 410, 300)]


def test_a_part_of_an_aircraft_is_not_another():
    whole = (100, 100, 700, 300)
    assert found((AIRPLANE, 0.99, whole), (AIRPLANE, 0.9, (100, 100, 300, 300))) == [whole]


def test_a_box_around_a_formation_is_dropped():
    leader, wingman = (100, 100, 400, 250), (450, 200, 700, 350)
    boxes = found((AIRPLANE, 0.99, leader), (AIRPLANE, 0.98, wingman), (AIRPLANE, 0.9, (100, 100, 700, 350)))
    assert boxes == [leader, wingman]


def test_a_fighter_under_a_tanker_is_kept():
    tanker, fighter = (50, 50, 950, 450), (100, 350, 250, 420)
    assert found((AIRPLANE, 0.99, tanker), (AIRPLANE, 0.9, fighter)) == [tanker, fighter]


def test_the_margin_widens_a_box_but_stays_in_the_photo():
    xmin, ymin, xmax, ymax = with_margin((200, 200, 600, 300), SIZE)
    assert 200 - xmin == xmax - 600 > 0
    assert 200 - ymin == ymax - 300 > 0
    assert with_margin((1, 1, 999, 499), SIZE) == (0, 0, *SIZE)


def test_the_finder_needs_no_tensorflow():
    check = "import sys, core.embeddings.detection; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=Path(__file__).parents[1])


def test_a_crop_is_in_the_same_half_as_its_photo():
    photos = [f"{number:032x}" for number in range(40)]
    halves = [in_tuning_half(f"dataset/{photo}.jpg") for photo in photos]
    assert halves == [in_tuning_half(f"crop/F16/{photo}_12.jpg") for photo in photos]
    assert set(halves) == {in_tuning_half(f"photo_{number}.jpg") for number in range(40)} == {True, False}


@pytest.fixture
def convert(real_networks):
    from core.networks import convert  # TensorFlow is slow to import, and most of these tests do without it

    return convert


def test_detr_agrees_with_transformers(convert):
    outputs = convert.build(DETR).predict_on_batch(reference_picture(*DETR_SIZE)[None].astype(np.float32))
    expected = np.load(Path(__file__).parent / "fixtures" / "detr.npy")
    np.testing.assert_allclose(np.concatenate(outputs, axis=-1)[0], expected, atol=2e-3)


def test_an_empty_sky_has_no_aircraft(convert):
    convert.prepare(DETR)
    assert detect_aircraft(Photo(Image.new("RGB", SIZE, "skyblue"), SIZE, "", None)) == []


def test_boxes_are_at_full_resolution_when_the_photo_is_reduced(convert, data):
    convert.prepare(DETR)
    file = data / "military" / "dataset" / "000ec980b5b17156a55093b4bd6004ab.jpg"
    (row,) = csv.DictReader(file.with_suffix(".csv").read_text().splitlines())
    photo = decode(File.at(file), DETECTION_SIDE)
    largest = detect_aircraft(Photo(photo.image.reduce(2), photo.size, "", None))[0]
    np.testing.assert_allclose(largest, [int(row[edge]) for edge in ("xmin", "ymin", "xmax", "ymax")], atol=20)
