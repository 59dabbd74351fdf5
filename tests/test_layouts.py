import json
import shutil
import unicodedata
from pathlib import Path

import pandas as pd
import pytest

from core.datasets import choosing
from core.datasets.dataset import open_dataset
from core.datasets.layouts.offers import WhichReading
from core.errors import UserError
from tests.support.pictures import scene, write_classes

BOXES = [("p0", "F16", (10, 20, 50, 60)), ("p0", "NA", (60, 10, 90, 40)), ("p1", "F16", (0, 0, 100, 80))]
LABELS = [("p0.jpg", "F16"), ("p1.jpg", "NA"), ("p2.jpg", "007"), ("p3.jpg", "Étendard")]


def sizes(root):
    return open_dataset(root).counts.sum(axis=1).to_dict()


def flat(root, count=4):
    root.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        scene(number, size=(100, 80)).save(root / f"p{number}.jpg")
    return root


def boxes(root):
    examples = open_dataset(root).examples
    return sorted((Path(file).stem, label, box) for file, label, box in examples[["file", "label", "box"]].to_numpy())


def labels(root):
    return sorted((Path(file).name, label) for file, label in open_dataset(root).examples[["file", "label"]].to_numpy())


@pytest.mark.parametrize("wrapper", ["", "archive", "archive/data"])
def test_wrapping_folders_are_seen_through(tmp_path, wrapper):
    write_classes(tmp_path / wrapper, {"a": 3, "b": 4})
    assert sizes(tmp_path) == {"a": 3, "b": 4}


@pytest.mark.parametrize(
    "names", [("train", "valid", "test"), ("Training", "val", "Testing"), ("train_set", "Validation", "TEST")]
)
def test_a_given_split_is_kept(tmp_path, names):
    for index, name in enumerate(names):
        write_classes(tmp_path / "wrapper" / name, {"a": 5 - index, "b": 5 - index}, first_seed=100 * index)
    assert open_dataset(tmp_path).counts.loc["a"].tolist() == [5, 4, 3]


@pytest.mark.parametrize(("given", "expected"), [("test", [27, 3, 4]), ("valid", [23, 4, 7])])
def test_missing_parts_are_made_from_the_training_photos(tmp_path, given, expected):
    write_classes(tmp_path / "train", {"a": 30, "b": 30})
    write_classes(tmp_path / given, {"a": 4, "b": 4}, first_seed=100)
    assert open_dataset(tmp_path).counts.loc["a"].tolist() == expected


def test_a_class_may_be_called_train(tmp_path):
    assert sizes(write_classes(tmp_path, {"train": 3, "car": 3})) == {"car": 3, "train": 3}


def test_parts_with_no_class_folders_are_a_pile_and_not_classes(tmp_path):
    dataset = open_dataset(write_classes(tmp_path, {"train": 3, "test": 2}))
    assert (dataset.classes, len(dataset.unlabelled)) == ([], 5)


def test_the_kaggle_layout_uses_its_crops(tmp_path):
    write_classes(tmp_path / "crop", {"A10": 3, "B2": 3})
    (flat(tmp_path / "dataset") / "p0.csv").write_text("filename,class,xmin,ymin,xmax,ymax\np0,C5,1,1,50,50")
    dataset = open_dataset(tmp_path)
    assert dataset.classes == ["A10", "B2"]
    assert "crop/" in dataset.notes[0]
    assert len(dataset.skipped) == 5 and dataset.unlabelled.empty


def test_subfolders_belong_to_their_class(tmp_path):
    write_classes(tmp_path / "a", {"2023": 2, "2024/june": 2})
    write_classes(tmp_path, {"b": 3}, first_seed=50)
    assert sizes(tmp_path) == {"a": 4, "b": 3}


def test_spellings_of_one_name_are_one_class(tmp_path):
    write_classes(tmp_path / "train", {"F16": 4, "Étendard": 4})
    write_classes(tmp_path / "test", {"f16": 1, unicodedata.normalize("NFD", "Étendard"): 1}, first_seed=50)
    assert sizes(tmp_path) == {"F16": 5, "Étendard": 5}


def test_names_stay_text_and_sort_naturally(tmp_path):
    write_classes(tmp_path, dict.fromkeys(["10", "2", "1", "NA", "None"], 2))
    assert open_dataset(tmp_path).classes == ["1", "2", "10", "NA", "None"]


def test_empty_and_thin_classes_are_explained(tmp_path):
    dataset = open_dataset(write_classes(tmp_path, {"none": 0, "one": 1, "two": 2, "many": 10}))
    assert dataset.counts["train"].to_dict() == {"many": 7, "one": 1, "two": 2}
    assert "no photos in none" in dataset.notes[0]
    assert "no test photos of one and two" in dataset.notes[1]


def test_one_class_gets_a_message(tmp_path):
    with pytest.raises(UserError, match="one class at most"):
        open_dataset(write_classes(tmp_path, {"a": 4})).check_trainable()


def write_csv_each(root):
    for name in ("p0", "p1"):
        rows = [
            f"{name},200,160,{label},{','.join(str(2 * edge) for edge in box)}" for n, label, box in BOXES if n == name
        ]
        (root / f"{name}.csv").write_text("\n".join(["filename,width,height,class,xmin,ymin,xmax,ymax", *rows]))


def write_csv_for_all(root):
    rows = [f"{name}.jpg;{label};{x},0;{y};{right - x};{bottom - y}" for name, label, (x, y, right, bottom) in BOXES]
    (root / "boxes.csv").write_text("\n".join(["Image;Label;x;y;width;height", *rows]))


def write_yolo(root):
    (root / "data.yaml").write_text("names:\n  0: F16\n  1: NA\n")
    (root / "labels").mkdir()
    (root / "labels/p0.txt").write_text("0 0.3 0.5 0.4 0.5\n1 0.6 0.125 0.9 0.25 0.7 0.5\n")
    (root / "labels/p1.txt").write_text("0 0.5 0.5 1 1")


def write_voc(root):
    for name in ("p0", "p1"):
        edges = "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>"
        things = "".join(
            f"<object><name>{label}</name>{edges.format(*box)}</object>" for n, label, box in BOXES if n == name
        )
        (root / f"{name}.xml").write_text(f"<annotation><filename>old.jpg</filename>{things}</annotation>")


def write_coco(root):
    content = {
        "images": [{"id": name, "file_name": f"{name}.jpg", "width": 100, "height": 80} for name in ("p0", "p1")],
        "categories": [{"id": label, "name": label} for label in ("F16", "NA", "unused")],
        "annotations": [
            {"image_id": n, "category_id": c, "bbox": [x, y, r - x, b - y]} for n, c, (x, y, r, b) in BOXES
        ],
    }
    (root / "_annotations.coco.json").write_text(json.dumps(content))


@pytest.mark.parametrize("write", [write_csv_each, write_csv_for_all, write_yolo, write_voc, write_coco])
def test_each_box_is_one_example(tmp_path, write):
    flat(tmp_path / "set/images", 3)
    write(tmp_path / "set")
    zipped = Path(shutil.make_archive(str(tmp_path / "set"), "zip", tmp_path / "set"))
    assert boxes(tmp_path / "set") == boxes(zipped) == BOXES
    assert list(open_dataset(zipped).unlabelled["file"]) == ["images/p2.jpg"]


def test_a_damaged_label_file_and_an_empty_box_are_reported(tmp_path):
    write_yolo(flat(tmp_path))
    (tmp_path / "labels/p2.txt").write_text("0 0.5 nan")
    (tmp_path / "labels/p3.txt").write_text("0 2 2 0.1 0.1")
    dataset = open_dataset(tmp_path)
    assert boxes(tmp_path) == BOXES
    assert any("labels/p2.txt" in note for note in dataset.notes)
    assert "outside the photo" in dataset.skipped.set_index("file").loc["p3.jpg", "reason"]


def test_photos_of_one_name_in_two_parts_get_their_own_labels(tmp_path):
    for seed, (part, label) in enumerate((("train", "a"), ("test", "a"))):
        (tmp_path / part).mkdir()
        scene(seed).save(tmp_path / part / "1.jpg")
        (tmp_path / f"{part}.csv").write_text(f"id,label\n1,{label}")
    assert open_dataset(tmp_path).examples[["file", "split"]].to_numpy().tolist() == [
        ["test/1.jpg", "test"],
        ["train/1.jpg", "train"],
    ]


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("file,label\n", "{},{}\n"),
        ("\ufefffile;label\r\n", "{};{}\r\n"),
        ("My air show photos\n\nFile name\tAircraft\n", "{}\t{}\n"),
        ("Air show,2026\nimage,class\n", '"C:\\photos\\{}", {}\n\n'),
        ("class,notes,filename\n", "{1},nice,{0}\n"),
        ("", "{},{}\n"),
        ("file|label\n", "{}|\xa0{}\0\n"),
    ],
)
@pytest.mark.parametrize("extension", [True, False])
def test_tables_as_people_save_them(tmp_path, start, line, extension):
    rows = (line.format(name if extension else name[:-4], label) for name, label in LABELS)
    (flat(tmp_path) / "labels.csv").write_bytes((start + "".join(rows)).encode())
    assert labels(tmp_path) == LABELS


def test_a_workbook_with_a_title_row(tmp_path):
    flat(tmp_path / "images")
    pd.DataFrame([("Spotted", None), ("photo", "type"), *LABELS]).to_excel(
        tmp_path / "list.xlsx", header=False, index=False
    )
    assert labels(tmp_path) == LABELS


def test_a_column_per_class(tmp_path):
    (flat(tmp_path, 2) / "_classes.csv").write_text("filename, F16, NA\np0.jpg, 1, 0\np1.jpg, 0, 1")
    assert labels(tmp_path) == LABELS[:2]


def test_the_user_picks_among_unclear_columns(tmp_path):
    (flat(tmp_path, 2) / "labels.csv").write_text("file,maker,model\np0.jpg,GD,F16\np1.jpg,X,NA")
    with pytest.raises(WhichReading) as question:
        open_dataset(tmp_path)
    assert list(question.value.choices) == ["table:maker", "table:model", "pile"]
    choosing.choose(tmp_path, label_column="Model")
    assert labels(tmp_path) == LABELS[:2]


def test_a_table_of_other_things_does_not_override_class_folders(tmp_path):
    write_classes(tmp_path, {"a": 1, "b": 1})
    (tmp_path / "answers.csv").write_text("Image Name,Predicted\nphoto0.jpg,b\nphoto1000.jpg,b")
    assert labels(tmp_path) == [("photo0.jpg", "a"), ("photo1000.jpg", "b")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("folders", [("", ""), ("card1", "card2"), ("Saturday", "Sunday")])
def test_a_table_in_another_encoding_is_named_and_never_passed_over(tmp_path, encoding, folders):
    for number, (name, _) in enumerate(LABELS):
        (tmp_path / folders[number % 2]).mkdir(exist_ok=True)
        scene(number).save(tmp_path / folders[number % 2] / name)
    (tmp_path / "labels.csv").write_bytes("\n".join(map(",".join, [("file", "label"), *LABELS])).encode(encoding))
    with pytest.raises(UserError, match=r"labels\.csv is not in UTF-8.*CSV UTF-8"):
        open_dataset(tmp_path)


def test_an_ambiguous_number_costs_its_row(tmp_path):
    rows = 'file,label,xmin,ymin,xmax,ymax\np0.jpg,a,0,0,"1,234",50\np1.jpg,b,0,0,40,50'
    (flat(tmp_path) / "labels.csv").write_text(rows)
    assert boxes(tmp_path) == [("p1", "b", (0, 0, 40, 50))]
    assert 'line 2 of labels.csv has "1,234"' in open_dataset(tmp_path).notes[0]


@pytest.mark.parametrize(
    ("name", "classes", "examples"),
    [
        ("military", 33, 224),
        ("military/dataset", 33, 224),
        ("yolo", 11, 68),
        ("scraped", 3, 246),
        ("warbirds.zip", 30, 4490),
    ],
)
def test_real_datasets_open_and_do_not_leak(data, name, classes, examples):
    table = open_dataset(data / name).examples
    assert (table["label"].nunique(), len(table)) == (classes, examples)
    sources = table["file"].str.extract(r"([0-9a-f]{32})(?:_\d+)?\.jpg")[0].fillna(table["digest"])
    assert table.groupby(sources)["split"].nunique().max() == table.groupby("near_copy")["split"].nunique().max() == 1
