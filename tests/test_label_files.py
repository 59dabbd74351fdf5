"""Label files: each kind as its tool writes it, and what a fault in one costs."""

import json

import pytest

from core.datasets import choosing
from core.datasets.dataset import open_dataset
from core.errors import UserError
from tests.support.folders import CLASSES, as_written, labels, put, reasons, sizes, voc, write


def table(root, heading, line, written, name="labels.csv"):
    put(root, name, "\n".join([heading, *(line.format(name=n, k=k, c=c, i=i) for n, k, c, i in written)]))


def test_fgvc_gives_its_variants_with_their_split_and_offers_its_families(tmp_path):
    written = write(tmp_path, "data/images/{n:07}.jpg", 6)
    for part, numbers in (("train", (0, 1)), ("val", (2, 3)), ("trainval", range(4)), ("test", (4, 5))):
        for subject, label in (("", ""), ("variant_", " {c} A/B"), ("family_", " Family {k}"), ("box_", " 1 {i} 9 9")):
            rows = [name[-11:-4] + label.format(c=c, k=int(k > 0), i=i) for name, k, c, i in written if i in numbers]
            put(tmp_path, f"data/images_{subject}{part}.txt", "\n".join(rows))
    dataset = open_dataset(tmp_path)
    assert labels(tmp_path) == {name: f"{c} A/B" for name, c in as_written(written).items()}
    assert dataset.counts.to_numpy().tolist() == [[2, 2, 2]] * 3
    assert [len(offer.classes) for offer in dataset.offers] == [3, 2, 0]


def test_a_list_of_numbers_does_not_replace_the_names_of_class_folders(tmp_path):
    table(tmp_path, "", "{name} {k}", written := write(tmp_path, "{c}/{n}.jpg"), "train.txt")
    assert labels(tmp_path) == as_written(written)
    assert "train.txt are not used" in open_dataset(tmp_path).notes[0]


def test_voc_takes_its_split_from_its_lists(tmp_path):
    for name, _, c, _ in (written := write(tmp_path, "JPEGImages/{n:06}.jpg")):
        put(tmp_path, f"Annotations/{name[-10:-4]}.xml", voc(name, c))
    for part, numbers in (("train", (0, 1)), ("val", (2,)), ("trainval", (0, 1, 2)), ("test", (3,))):
        names = [name[-10:-4] for name, _, _, i in written if i in numbers]
        put(tmp_path, f"ImageSets/Main/{part}.txt", "\n".join(names))
        put(
            tmp_path,
            f"ImageSets/Main/F16_{part}.txt",
            "\n".join(f"{name} {1 if name < '0001' else -1}" for name in names),
        )
    assert open_dataset(tmp_path).counts.to_numpy().tolist() == [[2, 1, 1]] * 3


def test_each_folder_of_yolo_labels_has_its_own_class_list(tmp_path):
    written = []
    for start, order in ((0, CLASSES), (4, CLASSES[::-1])):
        put(tmp_path, f"day{start}/classes.txt", "\n".join(order))
        for name, _, c, _ in (some := write(tmp_path, f"day{start}/{{n}}.jpg", start=start)):
            put(tmp_path, name.replace(".jpg", ".txt"), f"{order.index(c)} 0.5 0.5 0.8 0.8")
        written += some
    assert labels(tmp_path) == as_written(written)
    (tmp_path / "day0/classes.txt").rename(tmp_path / "classes.txt")
    (tmp_path / "day4/classes.txt").rename(tmp_path / "labels.txt")
    with pytest.raises(UserError, match="not clear which list"):
        open_dataset(tmp_path)


@pytest.mark.parametrize(
    ("setting", "line"),
    [
        ("kpt_shape: [2, 3]", "{k} 0.3 0.5 0.4 0.5 0.15 0.2 2 0.9 0.9 2"),
        ("kpt_shape: [2, 2]", "{k} 0.3 0.5 0.4 0.5 0.15 0.2 0.9 0.9"),
        ("", "{k} 0.3 0.5 0.4 0.5 0.15 0.2 2.0 0 0 0"),
        ("", "{k}.0 0.3 0.5 0.4 0.5"),
        ("", "{k} 0.3 0.5 0.4 0.5\n{k} 0.3 oops\n7 0.3 0.5 0.4 0.5"),
    ],
)
def test_yolo_as_its_tools_write_it(tmp_path, setting, line):
    put(tmp_path, "data.yaml", f"{setting}\nnames: [F16, F22, SR71]")
    for name, k, _, _ in (written := write(tmp_path, "images/{n}.jpg")):
        put(tmp_path, f"labels/{name[7:-4]}.txt", line.format(k=k))
    write(tmp_path, "images/sky.jpg", 1, 50, "x")
    put(tmp_path, "labels/sky.txt", "")
    dataset = open_dataset(tmp_path)
    assert (labels(tmp_path), set(dataset.examples["box"])) == (as_written(written), {(10, 20, 50, 60)})
    assert list(dataset.skipped["file"]) == ["images/sky.jpg"]
    assert ("Left out 24 labels" in "".join(dataset.notes)) == ("oops" in line)


@pytest.mark.parametrize("pattern", ["{n}.jpg", "my photo {n}.jpg"])
def test_label_studio(tmp_path, pattern):
    written = write(tmp_path, pattern, 12, classes="ab")
    rows = [
        f"{task},1,{c},{task},/data/upload/1/0a1b2c3d-{name.replace(' ', '_')}"
        for task, (name, _, c, _) in enumerate(written[::-1])
    ]
    put(tmp_path, "project-1.csv", "\n".join(["annotation_id,annotator,choice,id,image", *rows]))
    assert labels(tmp_path) == as_written(written)


def test_row_numbers_are_not_taken_for_photos_when_the_names_are_of_others(tmp_path):
    table(tmp_path, "id,image,label", "{i},elsewhere/{c}_{i}.jpg,{c}", write(tmp_path, "{n}.jpg"))
    assert not sizes(tmp_path) and "names photos that are not here" in open_dataset(tmp_path).notes[0]


def test_cvat_tags_and_boxes(tmp_path):
    marks = ['<tag label="{}"/>', '<box label="{}" xtl="1" ytl="2" xbr="50" ybr="60"/>']
    written = write(tmp_path, "images/{n}.jpg")
    images = [f'<image name="{name[7:]}">{marks[i % 2].format(c)}</image>' for name, _, c, i in written]
    put(tmp_path, "annotations.xml", f"<annotations>{''.join(images)}</annotations>")
    assert labels(tmp_path) == as_written(written)
    assert set(open_dataset(tmp_path).examples["box"]) == {None, (1, 2, 50, 60)}


def test_one_bad_coco_annotation_costs_only_itself(tmp_path):
    written = write(tmp_path, "{n}.jpg")
    things = [{"image_id": name, "category_id": k, "bbox": [1, 1, 40, 40]} for name, k, _, _ in written]
    content = {
        "images": [{"id": name, "file_name": name} for name, *_ in written],
        "categories": [{"id": k, "name": c} for k, c in enumerate(CLASSES)],
        "annotations": [{"image_id": "gone"}, things[0] | {"bbox": [1, "x"]}, *things[1:]],
    }
    put(tmp_path, "coco.json", json.dumps(content))
    assert labels(tmp_path) == as_written(written[1:])
    assert "Left out 2 labels" in open_dataset(tmp_path).notes[0]
    put(tmp_path, "coco.json", json.dumps(content)[:-40])
    assert not sizes(tmp_path) and "coco.json is damaged" in open_dataset(tmp_path).notes[0]


@pytest.mark.parametrize("odd", ['"a stray quotation mark', "1234 12 " * 20_000], ids=["quote", "long"])
def test_one_odd_cell_costs_no_other_row(tmp_path, odd):
    written = write(tmp_path, "{n}.jpg")
    table(tmp_path, f"file,label,note\n{written[0][0]},F16,{odd}", "{name},{c},fine", written[1:])
    assert labels(tmp_path) == as_written(written)


def test_unlabeled_is_no_class(tmp_path):
    rows = [
        f"{name}, " + ", ".join(str(int(n == (k if i else 3))) for n in range(4))
        for name, k, _, i in write(tmp_path, "{n}.jpg")
    ]
    put(tmp_path, "_classes.csv", "\n".join(["filename, F16, F22, SR71, Unlabeled", *rows]))
    assert (sizes(tmp_path), len(open_dataset(tmp_path).unlabelled)) == (dict.fromkeys(CLASSES, 3), 3)


def test_a_label_column_that_is_not_there_is_an_error_and_is_not_remembered(tmp_path):
    table(tmp_path, "file,label,family", "{name},{c},f{i}", written := write(tmp_path, "{n}.jpg"))
    with pytest.raises(UserError, match=r"no column called familly.*label and family"):
        choosing.choose(tmp_path, label_column="familly")
    assert labels(tmp_path) == as_written(written)
    choosing.choose(tmp_path, label_column="family")
    assert len(sizes(tmp_path)) == 4


def test_class_folders_stand_beside_a_table_that_only_repeats_them_in_another_encoding(tmp_path):
    written = write(tmp_path, "{c}/{n}.jpg", classes=("Étendard", "Mystère"))
    (tmp_path / "labels.csv").write_bytes(
        "\n".join(["file,label", *(f"{n},{c}" for n, _, c, _ in written)]).encode("cp1252")
    )
    assert sizes(tmp_path) == {"Étendard": 4, "Mystère": 4}
    assert "not in UTF-8" in open_dataset(tmp_path).notes[0] and "not in UTF-8" in reasons(tmp_path)["labels.csv"]


def test_a_table_of_a_few_photos_is_offered_and_named(tmp_path):
    written = write(tmp_path, "{c}/{n}.jpg")
    table(tmp_path, "file,label", "{name},other {i}", written[:3])
    assert labels(tmp_path) == as_written(written)
    assert "labels.csv are not used. They cover 3 of the 12 photos" in open_dataset(tmp_path).notes[0]


@pytest.mark.parametrize("right", ["1,500", "1 500", "1.500"])
def test_a_number_that_may_have_a_thousands_mark_is_named_and_not_guessed(tmp_path, right):
    table(tmp_path, "file;class;xmin;ymin;xmax;ymax", f"{{name}};{{c}};1;1;{right};30", write(tmp_path, "{n}.jpg"))
    dataset = open_dataset(tmp_path)
    assert dataset.classes == [] and f'line 2 of labels.csv has "{right}"' in " ".join(dataset.notes)


def test_three_decimals_are_decimals_where_other_cells_show_it(tmp_path):
    table(tmp_path, "file,class,xmin,ymin,xmax,ymax", "{name},{c},1.250,0.500,30.125,30", write(tmp_path, "{n}.jpg"))
    assert set(open_dataset(tmp_path).examples["box"]) == {(1, 0, 30, 30)}


def test_a_table_of_photos_with_no_classes_is_named(tmp_path):
    table(tmp_path, "file,class", "{name},", write(tmp_path, "{n}.jpg"))
    assert "labels.csv names the photos, but has no column of classes." in open_dataset(tmp_path).notes


def test_a_yolo_class_list_is_found_in_capitals(tmp_path):
    put(tmp_path, "CLASSES.TXT", "\n".join(CLASSES))
    for name, k, _, _ in (written := write(tmp_path, "{n}.jpg")):
        put(tmp_path, name.replace(".jpg", ".txt"), f"{k} 0.5 0.5 0.8 0.8")
    assert labels(tmp_path) == as_written(written)


def test_a_coco_category_without_a_name_is_no_class(tmp_path):
    written = write(tmp_path, "{n}.jpg")
    content = {
        "categories": [{"id": k, "name": name} for k, name in enumerate([None, 747, "F22"])],
        "images": [{"id": name, "file_name": name} for name, *_ in written],
        "annotations": [{"image_id": name, "category_id": k, "bbox": [1, 1, 30, 30]} for name, k, _, _ in written],
    }
    put(tmp_path, "coco.json", json.dumps(content))
    dataset = open_dataset(tmp_path)
    assert dataset.classes == ["747", "F22"] and "category 1 in coco.json" in " ".join(dataset.notes)


@pytest.mark.parametrize(
    ("taught", "tested"), [("jets_train/{k}{i}", "jets_test/{k}{i}"), ("train/{k}{i}", "train/x{k}{i}")]
)
def test_each_table_gives_its_part_even_where_photos_are_numbered_alike(tmp_path, taught, tested):
    expected = {}
    for part, pattern, start in (("train", taught, 0), ("test", tested, 10)):
        rows = []
        for name, k, c, i in write(tmp_path, "{n}.jpg", start=start):
            (target := tmp_path / f"{pattern.format(k=(k + start) % 3, i=i - start)}.jpg").parent.mkdir(exist_ok=True)
            (tmp_path / name).rename(target)
            expected[target.relative_to(tmp_path).as_posix()] = (c, part)
            rows.append(f"{target.name},{c}")
        put(tmp_path, f"anno_{part}.csv", "\n".join(["image,label", *rows]))
    examples = open_dataset(tmp_path).examples
    assert dict(zip(examples["file"], zip(examples["label"], examples["given"], strict=True), strict=True)) == expected


@pytest.mark.parametrize("name", ["metadata.jsonl", "project.json"])
def test_json_records_are_a_table_and_label_studios_rectangles_are_boxes(tmp_path, name):
    box, written = {"x": 10, "y": 10, "width": 50, "height": 50}, write(tmp_path, "{n}.jpg")
    records = [{"image": n, "label": [box | {"rectanglelabels": [c]}], "is_valid": i == 0} for n, _, c, i in written]
    put(tmp_path, name, "\n".join(map(json.dumps, records)) if name.endswith("l") else json.dumps(records))
    dataset = open_dataset(tmp_path)
    assert labels(tmp_path) == as_written(written) and set(dataset.examples["box"]) == {(10, 8, 60, 48)}
    assert dataset.counts["validation"].tolist() == [1, 1, 1]


def test_labels_in_a_form_that_cannot_be_read_are_named(tmp_path):
    table(tmp_path, "", "{name} 1,1,30,30,{k}", write(tmp_path, "{n}.jpg"), "boxes.txt")
    assert "Nothing is taken from boxes.txt" in " ".join(open_dataset(tmp_path).notes)
