import hashlib
import io
import json
import shutil

import pytest
from PIL import Image, ImageFilter

from core.curation import arrivals, audit, edits, health, pile
from core.curation.outcome import outcome
from core.datasets import managed, record
from core.datasets.dataset import open_dataset
from core.datasets.split import Plan
from core.errors import UserError
from core.media.files import File
from core.models import library
from core.progress import quietly
from core.storage import documents, workspace
from core.training.recipes import STANDARD
from core.training.start import start_training
from tests.support.folders import put, write
from tests.support.pictures import encoded, reference_picture, scene, write_classes
from tests.support.steps import on, redo, state, summary, undo


@pytest.fixture
def root(tmp_path):
    return write_classes(tmp_path / "set", {"a": 15, "b": 15, "c": 15})


def new_photos(count):
    return [File("x.jpg", encoded(scene(900 + n))) for n in range(count)]


def found(root, scores=None):
    return {finding.key: finding for finding in health.findings(open_dataset(root), scores)}


def test_steps_apply_in_order_are_undone_and_redone_one_by_one_and_touch_no_file(root):
    def now():
        dataset = open_dataset(root)
        return dataset.name, dataset.examples[["id", "label", "split"]].to_numpy().tolist()

    files, states = {path: path.read_bytes() for path in root.glob("*/*")}, [now()]
    for change, said in (
        (
            lambda: on(root, edits.relabel, "file in ['a/photo0.jpg', 'b/photo1000.jpg']", "B"),
            "Filed 1 photo under b; 1 was there already",
        ),
        (lambda: on(root, edits.leave_out, "file == 'a/photo1.jpg'"), "Left out 1 photo"),
        (lambda: edits.add(open_dataset(root), new_photos(3), "a"), "Added 3 photos to a"),
        (
            lambda: edits.set_plan(open_dataset(root), Plan(0.2, 0.4, 1)),
            "Changed the split to 20% validation, 40% test, seed 1",
        ),
        (lambda: edits.rename_class(open_dataset(root), "a", "Alpha"), "Renamed a to Alpha"),
        (lambda: edits.rename_class(open_dataset(root), "c", "B"), "Merged c into B"),
        (lambda: edits.rename(open_dataset(root), "Mine"), "Renamed “set” to “Mine”"),
    ):
        change()
        assert summary(root) == said and now() != states[-1]
        states.append(now())
    assert open_dataset(root).counts.sum(axis=1).to_dict() == {"Alpha": 16, "B": 31}
    for move, expected in [*((undo, one) for one in states[-2::-1]), *((redo, one) for one in states[1:])]:
        move(root)
        assert now() == expected
    assert {path: path.read_bytes() for path in root.glob("*/*")} == files


def test_a_second_click_does_nothing(root):
    dataset, ledger = open_dataset(root), record.ledger(root)
    edits.rename_class(dataset, "c", "d")
    for _ in range(2):
        edits.leave_out(dataset, dataset.examples[:2])
    first, last = ledger.history.done
    for move in (ledger.undo, ledger.undo):
        move(last.at)
    assert (ledger.history.done, ledger.history.undone) == ([first], [last])


def test_what_changes_nothing_is_no_step_and_says_so(root):
    dataset = open_dataset(root)
    for nothing in (
        lambda: edits.add(dataset, [File.at(root / "a/photo0.jpg")], "a"),
        lambda: on(root, edits.relabel, "label == 'a'", "A"),
        lambda: edits.set_plan(dataset, Plan()),
    ):
        with pytest.raises(edits.Unchanged, match="already"):
            nothing()
    assert not record.ledger(root).history.done


def test_exact_copies_are_left_out_one_at_a_time_and_stay_out(root):
    for name in ("twin", "triplet"):
        shutil.copy(root / "a/photo0.jpg", root / f"a/{name}.jpg")
    on(root, edits.leave_out, "file == 'a/twin.jpg'")
    assert len(open_dataset(root).examples) == 46
    edits.leave_out(open_dataset(root), health.spare_copies(found(root)["copies"].photos))
    on(root, edits.approve, "label == 'a' and reason == ''")
    on(root, edits.relabel, "label == 'a' and reason == ''", "b")
    assert len(open_dataset(root).examples) == 45 and "copies" not in found(root)


def test_a_copy_at_another_size_follows_its_photo_and_that_is_said(root):
    Image.open(root / "a/photo0.jpg").save(root / "a/again.png")
    on(root, edits.relabel, "file == 'a/again.png'", "b")
    assert open_dataset(root).counts.sum(axis=1).to_dict() == {"a": 14, "b": 17, "c": 15}
    assert "1 copy moved too." in outcome(open_dataset(root))


def test_suggestions_of_several_classes_are_one_step(root):
    before, dataset = state(root), open_dataset(root)
    doubted = dataset.part("train").groupby("label").head(2)
    health.take_suggestions(dataset, doubted.assign(suggestion=doubted["label"].map({"a": "b", "b": "c", "c": "a"})))
    assert summary(root) == "Filed 6 photos under a, b and c"
    undo(root)
    assert state(root) == before


@pytest.mark.parametrize(("suggested", "undone"), [(True, True), (True, False), (False, True)])
def test_a_pile_that_is_named_by_hand_in_the_end_gets_a_test_part(tmp_path, suggested, undone):
    write_classes(tmp_path, {".": 30})
    dataset = open_dataset(tmp_path)
    edits.relabel(dataset, dataset.unlabelled, "guess", suggested)
    taught = open_dataset(tmp_path).part("train")["id"].tolist()
    if undone:
        undo(tmp_path)
    on(tmp_path, edits.relabel, f"id in {taught[:10]}", "mine")
    assert open_dataset(tmp_path).counts.loc["mine", "test"] == 2


def test_an_unsorted_photo_can_be_brought_back(tmp_path):
    write_classes(tmp_path, {".": 3})
    on(tmp_path, edits.leave_out, "file == 'photo0.jpg'")
    assert len(open_dataset(tmp_path).unlabelled) == 2
    on(tmp_path, edits.bring_back, "file == 'photo0.jpg'")
    assert len(open_dataset(tmp_path).unlabelled) == 3


def test_test_photos_under_a_new_class_stay_in_sight_and_training_says_that_it_cannot_use_them(root, tiny_networks):
    on(root, edits.relabel, "label == 'a' and split == 'test'", "new")
    dataset = open_dataset(root)
    assert dataset.counts.loc["new"].tolist() == [0, 0, 3] and "stay test photos" in outcome(dataset)
    card = library.load(start_training(dataset, STANDARD.settings(epochs=1)).wait(quietly)).card
    assert card.classes == ["a", "b", "c"] and "no training photos of new" in " ".join(card.training.notes)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "F16") for typed in ("F-16", "f16", " f 16", "F-16 Fighting Falcon")],
        *[("Typhoon", "EF2000"), ("Thumbs-Up", "thumbs up")],
        *[(typed, typed) for typed in ("F-16C", "747-400", "C", "A-", "11-1", "Rafale")],
    ],
)
def test_a_typed_class_is_the_one_that_is_there_unless_it_may_be_another(typed, meant):
    assert edits.class_name(typed, ["F16", "EF2000", "thumbs up", "747-200", "C++", "A+", "1-11"]) == meant


def test_half_a_name_is_asked_about():
    asked = {typed: edits.part_of(typed, ["Rafale", "Mig29", "F16"]) for typed in ("raf", "Mig-2", "f-16", "Su57")}
    assert asked == {"raf": ["Rafale"], "Mig-2": ["Mig29"], "f-16": [], "Su57": []}


def test_a_photo_with_boxes_is_relabelled_and_not_doubled_by_a_drop(tmp_path):
    for name, k, _, _ in write(tmp_path, "{n}.jpg"):
        put(tmp_path, name.replace(".jpg", ".txt"), f"{k} 0.5 0.5 0.8 0.8\n2 0.1 0.1 0.2 0.2")
    before, dataset = state(tmp_path), open_dataset(tmp_path)
    main = dataset.examples.query("label == '0'").iloc[0]
    with pytest.raises(edits.Unchanged):
        edits.add(dataset, [main["source"]], "2")
    edits.add(dataset, [main["source"]], "1")
    assert state(tmp_path) == before | {main["id"]: "1"}


def test_a_drop_belongs_to_its_class_even_if_that_is_renamed_on_the_way(root):
    files = [("x/1.jpg", encoded(scene(900))), ("x/.DS_Store", b"clutter"), ("x/2.jpg", encoded(scene(901)))]
    listed = json.dumps([(name, len(content)) for name, content in files]).encode()
    with arrivals.arriving(arrivals.ticket(arrivals.Target(root, "a"))) as arrival:
        edits.rename_class(open_dataset(root), "a", "Alpha")
        assert arrivals.under_way(root) == ["a"]
        arrival.add(io.BytesIO(listed + b"\n" + b"".join(content for _, content in files)))
    assert (summary(root), arrivals.under_way(root)) == ("Added 2 photos to Alpha", [])
    with pytest.raises(UserError, match="drop the photos again"), arrivals.arriving("made up"):
        pass


def test_a_damaged_or_newer_record_is_named_and_never_overwritten(root):
    dataset, file = open_dataset(root), record.folder(root) / "decisions.json"
    for content, cause in (('{"format": 2, "done": [', "damaged"), ('{"format": 3}', "newer Planespotter")):
        file.write_text(content)
        with pytest.raises(UserError, match=cause):
            edits.new_class(dataset, "d")
        assert file.read_text() == content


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
    on(root, edits.relabel, f"id == {id_!r}", "b")
    (root / "a/photo0.jpg").rename(root / "a/moved.jpg")
    assert state(root)[id_] == "b"


def test_added_photos_move_no_others_and_a_known_one_is_only_relabelled(root):
    before = state(root, "split")
    with pytest.raises(UserError, match=r"Not added: bad\.jpg: The file is empty"):
        edits.add(open_dataset(root), [*new_photos(10), File("bad.jpg", b"")], "d")
    edits.add(open_dataset(root), [File.at(root / "a/photo0.jpg"), File.at(root / "b/photo1000.jpg")], "b")
    assert summary(root) == "Moved 1 photo that it had to b; 1 was there already"
    write_classes(root, {"a": 10}, first_seed=500)
    dataset = open_dataset(root)
    assert before.items() <= state(root, "split").items()
    assert dataset.counts.sum(axis=1).to_dict() == {"a": 24, "b": 16, "c": 15, "d": 10}
    assert dataset.counts.loc["d", "test"] == 2


def test_classes_made_on_the_page():
    root = managed.blank()
    assert managed.blank() == root
    assert edits.new_class(open_dataset(root), "  thumbs   up ") == "thumbs up"
    assert (edits.classes_of(open_dataset(root)), open_dataset(root).classes) == (["thumbs up"], [])
    edits.add(open_dataset(root), new_photos(1), "thumbs up")
    assert open_dataset(root).classes == ["thumbs up"]
    with pytest.raises(UserError, match="needs a name"):
        edits.new_class(open_dataset(root), " ")
    second = open_dataset(managed.blank())
    assert second.name == "My classes 2"
    with pytest.raises(UserError, match="already a dataset called"):
        edits.rename(second, "my classes")


def test_a_suggested_label_is_never_scored(root):
    tested = open_dataset(root).part("test")["id"].iloc[0]
    write_classes(root.parent, {root.name: 20}, first_seed=700)
    loose = list(open_dataset(root).unlabelled["id"])
    on(root, edits.relabel, f"id in {[*loose, tested]}", "b", True)
    parts = state(root, "split")
    assert {parts[id_] for id_ in loose} == {"train"}
    assert tested not in parts


def test_one_photo_under_two_classes_is_left_out_until_settled(root):
    Image.open(root / "a/photo0.jpg").save(root / "b/again.png")
    assert len(state(root)) == 44
    finding = found(root)["two-classes"]
    assert sorted(finding.photos["label"]) == ["a", "b"]
    health.settle(open_dataset(root), finding, finding.photos[finding.photos["label"] == "a"])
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
    edits.leave_out(open_dataset(root), health.spare_copies(findings["copies"].photos))
    edits.leave_out(open_dataset(root), findings["blank"].photos)
    edits.approve(open_dataset(root), findings["blurry"].photos)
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
    health.take_suggestions(dataset, wrong)
    assert "labels" not in found(root, scores)


def test_a_model_sorts_a_pile(tmp_path, model):
    for seed, colour in enumerate([(200, 40, 40)] * 3 + [(50, 60, 210)] * 2):
        scene(900 + seed, colour).save(tmp_path / f"{seed}.jpg")
    heaps = pile.by_model(open_dataset(tmp_path).unlabelled, model, quietly)
    assert [(heap.suggestion, len(heap.ids)) for heap in heaps] == [("red", 3), ("blue", 2)]
