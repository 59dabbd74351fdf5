"""Correcting a model's answers: what is shown, what is scored, and what is trained on."""

from dataclasses import replace

import pytest
from PIL import Image

from core.curation import corrections, edits
from core.curation.corrections import Correction
from core.curation.frames import alike_frames
from core.curation.outcome import outcome
from core.curation.said import Said
from core.datasets import managed, record
from core.datasets.dataset import open_dataset
from core.media.files import File
from core.media.listing import Entry
from core.recognition.answer import Aircraft, Verdict
from core.recognition.identification import Identification
from core.reports import answers
from core.storage import documents, workspace
from tests.support.pictures import encoded, scene, shot, write_classes
from tests.support.steps import every_row, on, state, summary, undo

LARGE, SMALL = (5, 5, 60, 50), (62, 40, 90, 70)


def identified(model, *files, boxes=(), verdict=Verdict.SURE):
    """With `boxes`, as if the finder had found those."""
    files = [file if isinstance(file, File) else File(f"{file}.jpg", encoded(scene(file))) for file in files]
    (identification := Identification(model, [Entry(file, file.name) for file in files], find=False)).run()
    for position, answer in enumerate(identification.answers):
        guess = replace(answer.guess, verdict=verdict)
        aircraft = tuple(Aircraft(box, guess) for box in boxes)
        identification.answers[position] = replace(answer, guess=guess, aircraft=aircraft, is_whole=not boxes)
    return identification


def really(identification):
    return corrections.really(identification, Said(identification.model.card))


def examples_of(root, identification):
    rows = open_dataset(root).examples.query(f"digest == {identification.answers[0].digest!r}")
    return rows[["label", "box", "split"]].to_numpy().tolist()


def a_red_photo(root, part):
    return open_dataset(root).part(part).query("label == 'red'")["source"].iloc[0]


def test_to_agree_that_a_photo_is_unfamiliar_means_none_of_these(model, colours):
    before, cat = state(colours), identified(model, 900, verdict=Verdict.UNFAMILIAR)
    corrections.correct(cat, Correction([0], teach=True))
    assert (state(colours), really(cat), summary(colours)) == (
        before,
        {0: {0: ""}},
        "Marked 1 photo as none of the classes",
    )
    assert not list(record.folder(colours).glob("added/*"))
    report = answers.report(cat, answers.all_are("blue", model.card), really(cat))
    assert (report.table["Really"].tolist(), report.totals.correct) == (["None of these"], 1)


def test_a_photo_has_its_last_correction_alone_with_the_finder_on_or_off(model, colours):
    found, whole = identified(model, 900, boxes=[LARGE]), identified(model, 900)
    corrections.correct(found, Correction([0], "green", teach=True))
    assert examples_of(colours, found) == [["green", LARGE, "train"]]
    assert outcome(open_dataset(colours)) == "It joins “colours”, for the next training."
    corrections.correct(whole, Correction([0], "Blue", teach=True))
    assert examples_of(colours, found) == [["blue", None, "train"]] and really(found) == {0: {0: "blue"}}
    with pytest.raises(edits.Unchanged):
        corrections.correct(whole, Correction([0], "blue", teach=True))
    corrections.correct(whole, Correction([0], "red"))
    assert examples_of(colours, found) == [["red", None, "train"]]
    on(colours, edits.leave_out, "is_added")
    corrections.correct(whole, Correction([0], "red", teach=True))
    assert outcome(open_dataset(colours)).startswith("It joins")
    corrections.correct(whole, Correction([0], ""))
    assert examples_of(colours, found) == [] and summary(colours).endswith("1 will no longer be taught")


def test_removing_a_correction_gives_back_the_label_from_the_users_own_hand(model, colours):
    file = a_red_photo(colours, "test")
    on(colours, edits.relabel, f"file == {file.name!r}", "blue")
    subject = corrections.subject(file, (photo := identified(model, file)).answers[0])
    assert not corrections.can_withdraw(Said(model.card), subject)
    corrections.correct(photo, Correction([0], "green"))
    corrections.withdraw(Said(model.card), subject)
    assert examples_of(colours, photo) == [["blue", None, "test"]]


def test_what_was_said_under_another_models_classes_does_not_count(model, tmp_path):
    open_dataset(other := write_classes(tmp_path / "other", {"warm": 3, "cold": 3}, first_seed=300))
    run = replace(model.card.training, dataset=str(other), dataset_id="")
    theirs = identified(replace(model, card=replace(model.card, training=run)), 900, 901, 902)
    for position, label in enumerate(["warm", "", "blue"]):
        corrections.correct(theirs, Correction([position], label))
    assert really(identified(model, 900, 901, 902)) == {2: {0: "blue"}}


def test_a_mistake_that_was_put_right_under_format_1_stays_right(model, colours):
    own, new = a_red_photo(colours, "train"), File("new.jpg", encoded(scene(900)))
    said = [(own, "green"), (own, "red"), (new, "green")]
    usual = {"kind": "add", "summary": "", "for_training": True}
    stored = [usual | {"ids": [f"{f.digest()}@5,5,60,50"], "names": [f.name], "label": label} for f, label in said]
    edits.keep_copies(record.ledger(colours), [own, new])
    documents.write(record.folder(colours) / "edits.json", stored)
    documents.write(workspace.home() / "corrections.json", {own.digest(): "red", new.digest(): "blue"})
    assert examples_of(colours, identified(model, own)) == [["red", None, "train"]]
    assert examples_of(colours, identified(model, new)) == [["blue", LARGE, "train"]]


@pytest.mark.parametrize("part", ["train", "test"])
@pytest.mark.parametrize("is_copy", [False, True])
def test_a_photo_that_the_dataset_has_is_relabelled_where_it_is(model, colours, part, is_copy):
    labels, parts, file = state(colours), state(colours, "split"), a_red_photo(colours, part)
    given = File("copy.png", encoded(Image.open(file.content), "PNG")) if is_copy else file
    corrections.correct(identified(model, given, boxes=[LARGE]), Correction([0], "green", teach=True))
    assert (state(colours), state(colours, "split")) == (labels | {file.digest(): "green"}, parts)
    assert ("stays a test photo" if part == "test" else "is relabelled") in outcome(open_dataset(colours))


def test_another_aircraft_in_a_test_photo_is_not_learned_and_the_user_is_told(model, colours):
    parts, pair = state(colours, "split"), identified(model, a_red_photo(colours, "test"), boxes=[LARGE, SMALL])
    corrections.correct(pair, Correction([0], "green", aircraft=1, teach=True))
    assert state(colours, "split") == parts and "would flatter the score" in outcome(open_dataset(colours))
    assert really(pair) == {0: {1: "green"}}
    assert "Aircraft 2 is really: green" in answers.report(pair, None, really(pair)).table["Note"][0]


def test_none_of_these_leaves_out_a_training_photo_but_never_a_test_photo(model, colours):
    taught, tested = (a_red_photo(colours, part) for part in ("train", "test"))
    corrections.correct(identified(model, taught, tested), Correction([0, 1], ""))
    assert (taught.digest() in state(colours), state(colours, "split")[tested.digest()]) == (False, "test")


def test_identify_and_photos_share_one_record(model, colours):
    before, photo = state(colours), identified(model, 900, boxes=[LARGE])
    corrections.correct(photo, Correction([0], "green", teach=True))
    on(colours, edits.relabel, "is_added", "blue")
    assert really(photo) == {0: {0: "blue"}}
    corrections.withdraw(Said(model.card), corrections.subject(photo.entries[0].file, photo.answers[0]))
    assert (really(photo), state(colours)) == ({}, before)
    for expected in ({0: {0: "blue"}}, {0: {0: "green"}}, {}):
        undo(colours)
        assert really(photo) == expected


def test_a_correction_changes_what_is_expected_and_never_the_answer_that_is_scored(model):
    photos = identified(model, 900, 901)
    corrections.correct(photos, Correction([0], "blue"))
    for everything, right in (("red", [False, True]), ("blue", [False, False])):
        report = answers.report(photos, answers.all_are(everything, model.card), really(photos))
        assert (report.table["Correct"].tolist(), report.table["Expected"][0]) == (right, "blue")


def test_agreeing_does_not_bring_back_a_class_that_was_renamed_since(model, colours):
    edits.rename_class(open_dataset(colours), "red", "crimson")
    corrections.correct(photo := identified(model, 900), Correction([0], teach=True))
    assert examples_of(colours, photo) == [["crimson", None, "train"]] and really(photo) == {0: {0: "red"}}
    assert Said(model.card).class_name("Red") == "crimson"


def test_a_model_without_a_dataset_has_one_made_and_other_models_show_its_corrections(model, colours):
    stranger = replace(model, card=replace(model.card, training=None))
    corrections.correct(identified(stranger, 900), Correction([0], "Green", teach=True))
    assert every_row(open_dataset(managed.corrections()))["label"].tolist() == ["green"]
    photo = identified(model, 900)
    assert really(photo) == {0: {0: "green"}} and not examples_of(colours, photo)
    corrections.withdraw(Said(model.card), corrections.subject(photo.entries[0].file, photo.answers[0]))
    assert really(photo) == {} and open_dataset(managed.corrections()).classes == []


def test_only_the_frames_of_a_burst_that_look_alike_are_offered(model, colours):
    taken = [(0, (200, 40, 40)), (20, (200, 40, 40)), (2, (200, 40, 40)), (4, (50, 60, 210))]
    files = [File(f"{second}.jpg", shot(900, second, colour=colour)) for second, colour in taken]
    for verdict in (Verdict.SURE, Verdict.UNSURE):
        burst = identified(model, *files, verdict=verdict)
        assert [alike_frames(burst, position) for position in range(4)] == [[2], [], [0], []]
    corrections.correct(burst, Correction([2], "crimson", frames=[0], teach=True))
    assert really(burst) == {0: {0: "crimson"}, 2: {0: "crimson"}}
    undo(colours)
    assert really(burst) == {}
