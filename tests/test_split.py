import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageEnhance, ImageOps

from core.datasets.dataset import open_dataset
from core.datasets.split import Plan, leaks, split
from tests.support.pictures import scene, shot, write_classes


def table(pairs):
    return pd.DataFrame(
        [(str(n), label, group, "") for n, (label, group) in enumerate(pairs)],
        columns=["id", "label", "group", "given"],
    ).assign(filed_as="")


def groups(root, pattern):
    examples = open_dataset(root).examples
    return examples.loc[examples["file"].str.contains(pattern), "group"].nunique()


def test_the_split_is_72_8_20_in_every_class_and_seeded():
    examples = table((label, f"{label}{n}") for label, size in (("a", 100), ("b", 25)) for n in range(size))
    parts = split(examples, Plan(), {})
    assert pd.crosstab(examples["label"], pd.Series(parts))[["train", "validation", "test"]].to_numpy().tolist() == [
        [72, 8, 20],
        [18, 2, 5],
    ]
    assert parts == split(examples.iloc[::-1], Plan(), {})[::-1]
    assert parts != split(examples, Plan(seed=1), {})
    assert split(examples, Plan(0.2, 0.4), {}).count("test") == 50


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 25)), min_size=1, max_size=80), st.integers(0, 9))
def test_groups_stay_whole_and_every_class_is_taught(pairs, seed):
    examples = table(pairs)
    examples["split"] = split(examples, Plan(seed=seed), {})
    assert not leaks(examples).any()
    assert set(examples.loc[examples["split"] == "train", "label"]) == set(examples["label"])


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 40)), min_size=2, max_size=80), st.data())
def test_adding_and_relabelling_move_nothing(pairs, data):
    before = table(pairs[: len(pairs) // 2])
    earlier = dict(zip(before["id"], split(before, Plan(), {}), strict=True))
    after = table(pairs).assign(label=data.draw(st.permutations([label for label, _ in pairs])))
    assert split(after, Plan(), earlier)[: len(before)] == list(earlier.values())


def test_copies_and_near_copies_are_one_group(tmp_path):
    write_classes(tmp_path, {"a": 8, "b": 8})
    original = scene(500, size=(400, 300))
    versions = [
        original,
        original.reduce(2),
        ImageOps.mirror(original),
        ImageEnhance.Brightness(original).enhance(1.2),
        original.crop((4, 4, 396, 296)),
    ]
    for number, version in enumerate(versions):
        version.save(tmp_path / f"a/copy{number}.jpg", quality=60)
    assert groups(tmp_path, "copy") == 1
    assert groups(tmp_path, "photo") == 16


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("0123456789abcdef0123456789abcdef_{}.jpg", 1),
        ("x_jpg.rf.0123456789abcdef0123456789abcde{}.jpg", 2),  # one in each class
        ("F16_{}.jpg", 3),
    ],
)
def test_names_relate_only_crops_and_roboflow_copies(tmp_path, name, expected):
    write_classes(tmp_path, {"a": 5, "b": 5})
    for number in range(3):
        scene(500 + number).save(tmp_path / "ab"[number % 2] / name.format(number))
    assert groups(tmp_path, name[:3]) == expected


def test_a_burst_stays_together(tmp_path):
    write_classes(tmp_path, {"a": 6, "b": 6})
    for name, second, camera in (
        ("burst1", 0, "R5"),
        ("burst2", 2, "R5"),
        ("burst3", 4, "R5"),
        ("later", 30, "R5"),
        ("other", 1, "Z9"),
    ):
        (tmp_path / f"a/{name}.jpg").write_bytes(shot(500 + second, second, camera))
    assert groups(tmp_path, "burst") == 1
    assert groups(tmp_path, "burst|later|other") == 3


def test_a_class_that_is_one_burst_is_tested_and_called_optimistic(tmp_path):
    write_classes(tmp_path, {"a": 0, "b": 10})
    for second in range(10):
        (tmp_path / f"a/{second}.jpg").write_bytes(shot(500 + second, second))
    dataset = open_dataset(tmp_path)
    assert dataset.counts.loc["a", "test"] == 2
    assert "photos of a come from one or two bursts" in dataset.notes[0]


def test_a_given_split_that_leaks_is_reported_and_not_scored(tmp_path):
    write_classes(tmp_path / "train", {"a": 5, "b": 5})
    write_classes(tmp_path / "test", {"a": 2, "b": 2}, first_seed=100)
    shutil.copy(tmp_path / "train/a/photo0.jpg", tmp_path / "test/a/leak.jpg")
    for _ in range(2):  # the second scan goes by what the first remembered
        dataset = open_dataset(tmp_path)
        assert list(dataset.skipped["file"]) == ["test/a/leak.jpg"]
        assert dataset.counts["test"].sum() == 4
        assert "1 near copy is left out" in dataset.notes[0]


def test_a_class_of_five_learns_from_all_five(tmp_path):
    write_classes(tmp_path / "set/train", {"few": 5, "many": 20})
    write_classes(tmp_path / "set/test", {"few": 2, "many": 2}, first_seed=500)
    assert open_dataset(tmp_path / "set").counts["validation"].to_dict() == {"few": 0, "many": 2}
