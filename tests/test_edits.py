import hashlib
import shutil

import pytest
from PIL import Image, ImageFilter

from core.curation import audit, health, pile
from core.datasets import edits, managed
from core.datasets.dataset import open_dataset
from core.errors import UserError
from core.media.files import File
from core.progress import quietly
from core.storage import documents, workspace
from tests.support.pictures import encoded, reference_picture, scene, write_classes


@pytest.fixture
def root(tmp_path):
    return write_classes(tmp_path / "set", {"a": 15, "b": 15, "c": 15})


def state(root, column="label"):
    return open_dataset(root).examples.set_index("id")[column].to_dict()


def found(root, scores=None):
    return {finding.key: finding for finding in health.findings(open_dataset(root), scores)}


def test_edits_apply_in_order_undo_one_by_one_and_touch_no_file(root):
    files = {path: path.read_bytes() for path in root.glob("*/*")}
    states, parts = [state(root)], state(root, "split")
    first, second, *_ = open_dataset(root).part("train")["id"]
    for change in (
        lambda: edits.relabel(root, [first], "b"),
        lambda: edits.leave_out(root, [second]),
        lambda: edits.rename(root, "a", "Alpha"),
        lambda: edits.rename(root, "c", "B"),
    ):
        change()
        states.append(state(root))
    assert sorted(set(states[-1].values())) == ["Alpha", "B"]
    assert (states[-1][first], second in states[-1]) == ("B", False)
    assert state(root, "split").items() <= parts.items()
    for expected in states[-2::-1]:
        edits.undo(root)
        assert state(root) == expected
    assert {path: path.read_bytes() for path in root.glob("*/*")} == files


def test_edits_as_format_1_stored_them_still_apply(root):
    digest = File.at(root / "a/photo0.jpg").digest()
    usual = {"summary": "", "ids": [], "names": [], "label": "", "suggested": False, "for_training": False}
    stored = [{"kind": "label", "ids": [digest], "label": "b"}, {"kind": "rename", "names": ["b"], "label": "Bee"}]
    folder = workspace.home("datasets", hashlib.sha256(ascii(str(root)).encode()).hexdigest()[:16])
    documents.write(folder / "edits.json", [usual | edit for edit in stored])
    documents.write(folder / "split-0.080-0.200-0.json", {digest: "validation"})
    assert (state(root)[digest], state(root, "split")[digest]) == ("Bee", "validation")


def test_edits_follow_a_photo_that_is_renamed(root):
    id_ = File.at(root / "a/photo0.jpg").digest()
    edits.relabel(root, [id_], "b")
    (root / "a/photo0.jpg").rename(root / "a/moved.jpg")
    assert state(root)[id_] == "b"


def test_added_photos_move_no_others_and_a_known_one_is_only_relabelled(root):
    before = state(root, "split")
    new = [(File("x.jpg", encoded(scene(900 + n))), None) for n in range(10)]
    assert edits.add(root, [*new, (File("bad.jpg", b""), None)], "d") == [
        "bad.jpg: The file is empty. Copy or download it again."
    ]
    edits.add(root, [(File.at(root / "a/photo0.jpg"), None)], "b")
    write_classes(root, {"a": 10}, first_seed=500)
    dataset = open_dataset(root)
    assert before.items() <= state(root, "split").items()
    assert dataset.counts.sum(axis=1).to_dict() == {"a": 24, "b": 16, "c": 15, "d": 10}
    assert dataset.counts.loc["d", "test"] == 2


def test_classes_made_on_the_page():
    root = managed.blank("Mine")
    edits.new_class(root, "  thumbs   up ")
    assert (edits.named_classes(edits.history(root)), open_dataset(root).classes) == (["thumbs up"], [])
    edits.add(root, [(File("1.jpg", encoded(scene(1))), (10, 10, 50, 40))], "thumbs up")
    assert open_dataset(root).examples[["label", "box"]].to_numpy().tolist() == [["thumbs up", (10, 10, 50, 40)]]
    with pytest.raises(UserError, match="needs a name"):
        edits.new_class(root, " ")


def test_a_suggested_label_is_never_scored(root):
    tested = open_dataset(root).part("test")["id"].iloc[0]
    write_classes(root.parent, {root.name: 20}, first_seed=700)
    loose = list(open_dataset(root).unlabelled["id"])
    edits.relabel(root, [*loose, tested], "b", suggested=True)
    parts = state(root, "split")
    assert {parts[id_] for id_ in loose} == {"train"}
    assert tested not in parts


def test_one_photo_under_two_classes_is_left_out_until_settled(root):
    Image.open(root / "a/photo0.jpg").save(root / "b/again.png")
    assert len(state(root)) == 44
    finding = found(root)["two-classes"]
    assert sorted(finding.photos["label"]) == ["a", "b"]
    health.settle(root, finding, finding.photos[finding.photos["label"] == "a"])
    assert open_dataset(root).counts.sum(axis=1).to_dict() == {"a": 16, "b": 15, "c": 15}


def test_health_finds_each_fault_and_its_fix_clears_it(root):
    assert not found(root)
    sharp = Image.fromarray(reference_picture(448, 300))
    sharp.save(root / "a/sharp.jpg")
    scene(801, size=(448, 300)).filter(ImageFilter.GaussianBlur(6)).save(root / "a/blurry.jpg")
    Image.new("RGB", (300, 200), "grey").save(root / "a/blank.jpg")
    scene(802, size=(24, 16)).save(root / "a/tiny.jpg")
    shutil.copy(root / "b/photo1000.jpg", root / "b/twin.jpg")
    write_classes(root, {"c": 90, "d": 2}, first_seed=5000)
    findings = found(root)
    for fault in ("blurry", "blank", "tiny"):
        assert list(findings[fault].photos["file"]) == [f"a/{fault}.jpg"]
    assert list(findings["thin"].photos["label"]) == ["d"]
    assert sorted(findings["lopsided"].photos["label"]) == ["a", "b"]
    edits.leave_out_copies(root, health.spare_copies(findings["copies"].photos))
    edits.leave_out(root, list(findings["blank"].photos["id"]))
    edits.approve(root, list(findings["blurry"].photos["id"]))
    assert set(found(root)) == {"tiny", "thin", "lopsided"}
    assert open_dataset(root).counts.loc["b"].sum() == 15


def test_a_closer_look_finds_wrong_labels_and_groups_a_pile(root, tiny_networks):
    before = open_dataset(root)
    swapped = [before.part(part).query("label == 'a'")["file"].iloc[0] for part in ("train", "test")]
    for name in swapped:
        (root / name).rename(root / "b" / name[2:])
    for seed, colour in enumerate([(200, 40, 40), (50, 60, 210)] * 4):
        scene(900 + seed, colour).save(root / f"{colour[0]}-{seed}.jpg")
    dataset = open_dataset(root)
    audit.start(dataset).wait(quietly)
    scores = audit.scores(root)
    assert not audit.is_outdated(dataset, scores)
    assert scores[["x", "y"]].notna().all(axis=None)
    wrong = found(root, scores)["labels"].photos
    assert wrong[["file", "suggestion"]].to_numpy().tolist() == [[f"b/{swapped[0][2:]}", "a"]]
    names = dataset.unlabelled.set_index("id")["file"].str.split("-").str[0]
    assert sorted(list(set(names[heap.ids])) for heap in pile.by_likeness(dataset.unlabelled, scores, 2)) == [
        ["200"],
        ["50"],
    ]
    health.take_suggestions(root, wrong)
    assert "labels" not in found(root, scores)


def test_a_model_sorts_a_pile(tmp_path, model):
    for seed, colour in enumerate([(200, 40, 40)] * 3 + [(50, 60, 210)] * 2):
        scene(900 + seed, colour).save(tmp_path / f"{seed}.jpg")
    heaps = pile.by_model(open_dataset(tmp_path).unlabelled, model, quietly)
    assert [(heap.suggestion, len(heap.ids)) for heap in heaps] == [("red", 3), ("blue", 2)]
