"""Folders as people have them: which reading is used, which are offered, and when it asks."""

import json
import shutil
import zipfile

import pytest

from core import cli
from core.datasets import choosing, record
from core.datasets.dataset import open_dataset
from core.datasets.layouts.offers import WhichReading
from core.storage import documents
from tests.support.folders import CLASSES, as_written, labels, mask, put, reasons, sizes, textured, voc, write
from tests.support.pictures import encoded, scene

FOUR_EACH = dict.fromkeys(CLASSES, 4)


def offered(root):
    return {offer.key: offer.classes for offer in open_dataset(root).offers}


def held_out(root):
    return set(open_dataset(root).part("test")["file"])


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("jets_train/{c}", "jets_test/{c}"),
        ("Training Photos 2020/{c}", "Held-out test/{c}"),
        ("TrainJets/{c}", "TestJets/{c}"),
        ("train/images/{c}", "test/images/{c}"),
        ("set/seg_train/seg_train/{c}", "set/seg_test/seg_test/{c}"),
        ("{c}/train", "{c}/test"),
        ("{c}", "{c}/test"),
        ("{c}_train", "{c}_test"),
    ],
)
def test_parts_are_never_classes(tmp_path, train, test):
    taught, held = write(tmp_path, train + "/{n}.jpg"), write(tmp_path, test + "/{n}.jpg", 2, 4)
    assert (labels(tmp_path), held_out(tmp_path)) == (as_written(taught + held), set(as_written(held)))
    assert open_dataset(tmp_path).offers[0].description.endswith("with the given test part")
    assert not open_dataset(tmp_path).notes


@pytest.mark.parametrize(
    "classes",
    [
        ("car", "ship", "train"),
        ("steam train", "test pilot", "x"),
        ("mask", "no_mask", "docs"),
        ("737", "747", "100MAX8"),
    ],
)
def test_classes_may_have_suspect_names(tmp_path, classes):
    written = write(tmp_path, "{c}/{i}.png", classes=classes, change=textured)
    written += write(tmp_path, "{c}/steam/{i}.png", 1, 10, classes[-1:])
    assert labels(tmp_path) == as_written(written)


def test_of_two_levels_the_first_is_used_and_the_second_is_offered_and_remembered(tmp_path):
    for part, start in (("train", 0), ("test", 4)):
        for group, types in (("fighters", "ab"), ("training", "cd")):
            write(
                tmp_path, f"{part}/{group}/{{c}}/{{n}}.jpg", 2, start + 10 * len(group) + 20 * (group[0] == "t"), types
            )
    assert offered(tmp_path) == {
        "folders": {"fighters": 8, "training": 8},
        "subfolders": dict.fromkeys("abcd", 4),
        "pile": {},
    }
    choosing.choose(tmp_path, "subfolders")
    assert (sizes(tmp_path), len(held_out(tmp_path))) == (dict.fromkeys("abcd", 4), 8)
    choosing.choose(tmp_path, "best")
    assert list(sizes(tmp_path)) == ["fighters", "training"]


def test_batches_above_classes_are_seen_through(tmp_path):
    written = write(tmp_path, "day 1/{c}/{n}.jpg") + write(tmp_path, "day 2/{c}/{n}.jpg", 2, 4)
    assert labels(tmp_path) == as_written(written)


@pytest.mark.parametrize(
    "pattern",
    ["IMG_{n:04}.jpg", "Airshow/IMG_{n:04}.jpg", "DCIM/100CANON/{n}.jpg", "DCIM/10{i}ABCDE/{n}.jpg", "a/b/DSC{n}.jpg"],
)
@pytest.mark.parametrize("zipped", [False, True])
def test_one_folder_of_photos_is_a_pile(tmp_path, pattern, zipped):
    write(root := tmp_path / "card", pattern)
    dataset = open_dataset(type(root)(shutil.make_archive(root, "zip", root)) if zipped else root)
    assert (dataset.classes, len(dataset.unlabelled), dataset.notes) == ([], 12, [])


@pytest.mark.parametrize("name", ["{c}.{i}", "{c}_{i}", "{c} ({i})", "{c}-{i:03}", "{n}_{c}", "{c}-!-{i}"])
def test_labels_in_file_names(tmp_path, name):
    written = write(tmp_path, f"train/{name}.jpg")
    write(tmp_path, "test1/{n}.jpg", 2, 4)
    assert labels(tmp_path) == as_written(written)
    assert len(open_dataset(tmp_path).unlabelled) == 6


def test_a_teachable_machine_project(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "my project.tm", "w") as project:
        project.writestr("manifest.json", '{"type": "image"}')
        for seed, name in enumerate(["Class 1-!-0", "Class 1-!-1", "Photo 2-!-0"]):
            project.writestr(f"{name}.jpg", encoded(scene(seed)))
    dataset = open_dataset(file)
    assert (dataset.name, sizes(file), len(dataset.skipped)) == ("my project", {"Class 1": 2, "Photo 2": 1}, 0)


def test_real_teachable_machine_projects(data):
    assert [len(sizes(file)) for file in sorted((data / "teachable-machine").glob("*.tm"))] == [2, 4]


@pytest.mark.parametrize(
    ("pattern", "change", "reason"),
    [
        ("masks/{c}/{n}.png", mask, "mask"),
        ("SegmentationClass/{n}.png", mask, "mask"),
        ("photos/{c}/{n}_mask.png", mask, "mask"),
        ("gt/{n}.jpg", mask, "mask"),
        ("small/{c}/{n}.jpg", lambda image: image.reduce(2), "smaller version"),
        ("photos/{c}/thumbs/{n}.jpg", lambda image: image.reduce(2), "smaller version"),
        ("photos/photos/{c}/{n}.jpg", lambda image: image, "second copy"),
        ("photos - Copy/{c}/{n}.jpg", lambda image: image, "second copy"),
        ("photos/all/{n}.jpg", lambda image: image, "second copy"),
        ("photos/Photos from 2025/{n}.jpg", lambda image: image, "second copy"),
    ],
)
def test_masks_previews_and_second_copies_are_neither_classes_nor_examples(tmp_path, pattern, change, reason):
    written = write(tmp_path, "photos/{c}/{n}.jpg", change=textured)
    extras = write(tmp_path, pattern, change=lambda image: change(textured(image)))
    assert labels(tmp_path) == as_written(written)
    assert {name for name, why in reasons(tmp_path).items() if reason in why} == set(as_written(extras))


def test_a_docs_folder_is_no_class_unless_the_user_says_so(tmp_path):
    write(tmp_path, "{c}/{n}.jpg")
    write(tmp_path, "{c}/figure{i}.png", 2, 50, ["docs"])
    assert sizes(tmp_path) == FOUR_EACH
    choosing.choose(tmp_path, "all-folders")
    assert sizes(tmp_path) == FOUR_EACH | {"docs": 2}


def test_takeout_albums_are_classes_and_the_rest_is_unsorted(tmp_path):
    albums = write(tmp_path, "Takeout/Google Photos/{c}/IMG_{n}.jpg")
    write(tmp_path, "Takeout/Google Photos/Photos from 2024/IMG_{n}.jpg", 2)
    write(tmp_path, "Takeout/Google Photos/Photos from 2025/IMG_{n}.jpg", 5, 2)
    assert (labels(tmp_path), len(open_dataset(tmp_path).unlabelled)) == (as_written(albums), 9)


def test_oxford_pets_gives_its_breeds_with_their_split(tmp_path):
    written = write(tmp_path, "images/{c}_{i}.jpg", change=textured)
    write(tmp_path, "annotations/trimaps/{c}_{i}.png", change=lambda image: mask(image).point(lambda v: 1 + v // 255))
    for part, numbers in (("trainval", (0, 1)), ("test", (2, 3)), ("list", range(4))):
        rows = [f"{c}_{i} {k + 1} {1 + bool(k)} 1" for _, k, c, i in written if i in numbers]
        put(tmp_path, f"annotations/{part}.txt", "\n".join(["#Image CLASS-ID SPECIES BREED ID", *rows]))
    for name, k, c, i in written:
        if i < 2:
            put(tmp_path, f"annotations/xmls/{c}_{i}.xml", voc(name, "dog" if k else "cat"))
    assert (labels(tmp_path), len(held_out(tmp_path))) == (as_written(written), 6)
    assert offered(tmp_path)["voc:lists"] == {"cat": 2, "dog": 4}


def test_a_subfolder_called_test_is_no_split_and_a_class_without_a_test_part_gets_one(tmp_path):
    write(tmp_path / "one", "{c}/{n}.jpg", 10)
    write(tmp_path / "one", "F22/Test 2019/{n}.jpg", 1, 50, ["F22"])
    assert open_dataset(tmp_path / "one").counts["test"].tolist() == [2, 2, 2]
    write(tmp_path / "two", "train/{c}/{n}.jpg", 10)
    write(tmp_path / "two", "test/{c}/{n}.jpg", 3, 10, CLASSES[:2])
    assert open_dataset(tmp_path / "two").counts["test"].tolist() == [3, 3, 2]


def test_a_leak_is_mentioned_once_and_not_by_the_model(tmp_path):
    write(tmp_path, "train/{c}/{n}.jpg")
    write(tmp_path, "test/{c}/{n}.jpg", 2, 4)
    shutil.copy(tmp_path / "train/F16/0.jpg", tmp_path / "test/F16/again.jpg")
    dataset = open_dataset(tmp_path)
    assert (dataset.notes, dataset.caveats) == (["1 near copy is left out of the score."], [])


@pytest.mark.parametrize(
    ("patterns", "keys"),
    [
        (["card{i}/{n}.jpg"], ["folders", "pile"]),
        (["2026-07-1{i}/{n}.jpg"], ["folders", "pile"]),
        (["jets/{c}/{n}.jpg", "stuff/x.jpg"], ["folders", "subfolders", "pile"]),
    ],
)
def test_where_no_reading_is_clearly_best_it_asks(tmp_path, capsys, patterns, keys):
    for number, pattern in enumerate(patterns):
        write(tmp_path, pattern, start=4 * number)
    assert cli.main(["inspect", str(tmp_path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert not printed["classes"] and {one["key"] for one in printed["readings"]} >= set(keys)
    assert cli.main(["train", str(tmp_path)]) == 2
    assert all(f"  {key}: " in error for error in [capsys.readouterr().err] for key in keys)
    assert cli.main(["inspect", str(tmp_path), "--reading", "nonsense"]) == 2
    assert cli.main(["inspect", str(tmp_path), "--reading", "folders", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["classes"] == printed["readings"][0]["classes"] == sizes(tmp_path) != {}


def test_a_choice_that_no_longer_fits_is_said_so(tmp_path):
    write(tmp_path, "{c}/in/{n}.jpg")
    choosing.read_as(tmp_path, "coco")
    assert sizes(tmp_path) == FOUR_EACH and "no longer fits" in open_dataset(tmp_path).notes[0]


@pytest.mark.parametrize(
    ("pattern", "classes"),
    [("Rafale/{n}.jpg", ["Rafale"]), ("{c}_{i}.jpg", []), ("card{i}/{n}.jpg", [f"card{i}" for i in range(4)])],
)
def test_a_dataset_that_was_edited_before_there_were_readings_keeps_its_own(tmp_path, pattern, classes):
    write(tmp_path, pattern)
    documents.write(record.folder(tmp_path) / "edits.json", [{"kind": "new class", "summary": "", "label": "other"}])
    assert open_dataset(tmp_path).classes == classes


def test_a_stored_label_column_still_counts_unless_it_was_a_slip(tmp_path):
    for root, column in ((tmp_path / "right", "Family"), (tmp_path / "slip", "familly")):
        rows = [f"{name},{c},{'ab'[k > 0]}" for name, k, c, _ in write(root, "{n}.jpg")]
        put(root, "labels.csv", "\n".join(["file,label,family", *rows]))
        documents.write(record.folder(root) / "label-column.json", column)
    assert (sizes(tmp_path / "right"), sizes(tmp_path / "slip")) == ({"a": 4, "b": 8}, FOUR_EACH)


@pytest.mark.parametrize("beside", ["train_old", "new train", "holdout"])
@pytest.mark.parametrize("has_test", [True, False])
def test_a_stray_folder_beside_the_parts_is_no_class_and_costs_them_nothing(tmp_path, beside, has_test):
    written = write(tmp_path, "train/{c}/{n}.jpg") + (write(tmp_path, "test/{c}/{n}.jpg", 2, 10) if has_test else [])
    write(tmp_path, beside + "/{c}/{n}.jpg", 2, 20)
    assert labels(tmp_path) == as_written(written) and len(open_dataset(tmp_path).unlabelled) == 6


def test_two_downloads_side_by_side_are_asked_about(tmp_path):
    for start, top in enumerate(("kaggle", "mine")):
        write(tmp_path, top + "/{c}/{n}.jpg", start=4 * start)
    with pytest.raises(WhichReading):
        open_dataset(tmp_path)


@pytest.mark.parametrize("heading", ["Datei;Klasse", "file;type"])
def test_a_table_that_contradicts_the_folders_on_every_photo_is_asked_about(tmp_path, heading):
    rows = [f"{name};{'xy'[i % 2]}" for name, _, _, i in write(tmp_path, "{c}/{n}.jpg")]
    put(tmp_path, "list.csv", "\n".join([heading, *rows]))
    with pytest.raises(WhichReading):
        open_dataset(tmp_path)


@pytest.mark.parametrize("name", ["thumbs", "images"])
def test_a_small_class_with_a_suspect_name_is_a_class(tmp_path, name):
    write(tmp_path, "{c}/{n}.jpg", 8)
    write(tmp_path, "{c}/{n}.jpg", 4, 50, [name])
    assert sizes(tmp_path)[name] == 4


def test_class_folders_take_their_split_from_lists(tmp_path):
    written = write(tmp_path, "images/{c}/{n}.jpg")
    for part, numbers in (("train", (0, 1, 2)), ("test", (3,))):
        put(tmp_path, f"meta/{part}.txt", "\n".join(name[7:-4] for name, _, _, i in written if i in numbers))
    assert held_out(tmp_path) == {name for name, _, _, i in written if i == 3} and not reasons(tmp_path)


@pytest.mark.parametrize("classes", [["A320", "737", "747"], ["car", "boat", "train"], ["猫", "犬"]])
def test_no_class_in_file_names_is_lost(tmp_path, classes):
    written = write(tmp_path, "{c}{i}.jpg" if "猫" in classes else "{c}_{i}.jpg", classes=classes)
    assert labels(tmp_path) == as_written(written)
