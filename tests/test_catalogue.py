import zipfile
from collections import Counter

import numpy as np
import pytest

from core.catalogue import aircraft_types, match, prompts, text_vectors


def test_every_type_is_described_once():
    types = aircraft_types()
    assert len(types) >= 160
    assert (
        len({aircraft.code.lower() for aircraft in types}) == len({aircraft.name for aircraft in types}) == len(types)
    )
    assert all(aircraft.maker and aircraft.role and aircraft.origin and aircraft.looks for aircraft in types)


def test_groups_are_few_and_none_is_a_typing_error():
    groups = Counter(aircraft.group for aircraft in aircraft_types())
    assert 6 <= len(groups) <= 8
    assert min(groups.values()) >= 5


def test_vectors_are_up_to_date():
    assert text_vectors().digest == prompts.digest(), "Run scripts/make_text_vectors.py."


def test_there_is_a_unit_vector_for_each_type_and_each_other_thing():
    vectors = text_vectors()
    assert vectors.types.shape == (len(aircraft_types()), 768)
    assert vectors.other.shape == (len(prompts.other_prompts()), 768)
    np.testing.assert_allclose(np.linalg.norm(np.vstack([vectors.types, vectors.other]), axis=1), 1, atol=1e-3)


def test_only_rare_types_start_behind():
    assert list(text_vectors().prior < 0) == [aircraft.rare for aircraft in aircraft_types()]
    assert match("YF-23").rare
    assert not match("F-16").rare


@pytest.mark.parametrize(
    ("class_name", "code"),
    [
        ("F16", "F16"),
        ("F-16", "F16"),
        ("f16 falcon", "F16"),
        ("Lockheed_Martin_F-16C", "F16"),
        ("F/A-18E", "F18"),
        ("Mig29", "Mig29"),
        ("MIG 29", "Mig29"),
        ("Airbus A320", "A320"),
        ("Boeing 747-400", "B747"),
        ("Avro Lancaster", "Lancaster"),
        ("Spitfire Mk IX", "Spitfire"),
        ("de Havilland Mosquito", "Mosquito"),
        ("Eurofighter Typhoon", "EF2000"),
        ("Tornado", "Tornado"),
        ("DC-3", "C47"),
        ("F-4E", "F4"),
        ("F4U", "F4U"),
        ("B-2", "B2"),
        ("B-21", "B21"),
        ("WZ-10", "WZ10"),
        ("Z-10", "Z10"),
    ],
)
def test_match_understands_folder_names(class_name, code):
    assert match(class_name).code == code


@pytest.mark.parametrize(
    "class_name",
    [
        "dog",
        "eagle",
        "falcon",
        "hawk",
        "mosquito",
        "1",
        "C",
        "",
        "-",
        "747",
        "Boeing",
        "F-160",
        "A-6",
        "vitamin B2",
        "F16 F18",
    ],
)
def test_match_leaves_other_names_alone(class_name):
    assert match(class_name) is None


def test_every_type_matches_its_full_name():
    assert [match(aircraft.full_name) for aircraft in aircraft_types()] == list(aircraft_types())


def test_the_kaggle_types_are_all_there(data):
    codes = (data / "military-types.txt").read_text().split()
    assert [match(code).code for code in codes] == codes


def test_the_warbirds_are_all_there(data):
    with zipfile.ZipFile(data / "warbirds.zip") as archive:
        folders = {name.split("/")[1] for name in archive.namelist() if name.endswith(".jpg")}
    assert len({match(folder).code for folder in folders}) == len(folders)
