import shutil
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from core import practice, workspace
from core.datasets.dataset import open_dataset
from core.datasets.listing import Entry
from core.errors import UserError
from core.files import File
from core.models.ready_made import are_aircraft, ready_made
from core.progress import quietly
from core.recognition import batch as batches
from core.recognition import corrections, explain, filing
from core.recognition.answer import answer_whole, guess_image, judge
from core.recognition.batch import Batch, photos_at, without_clutter
from core.recognition.features import describe
from core.reports import answers
from tests.pictures import encoded, scene, shot, write_classes

RED, GREEN = (200, 40, 40), (40, 180, 60)


def run(model, entries, find=False):
    batch = Batch(model, entries, find)
    batch.run()
    return batch


def uploads(*files):
    return [Entry(File(name, content), str(number)) for number, (name, content) in enumerate(files)]


def test_the_report_keeps_every_file_and_totals_the_readable(model):
    files = [("a.jpg", encoded(scene(900, RED))), ("a.jpg", encoded(scene(901, GREEN))), ("cut.jpg", b"\xff\xd8\xff")]
    report = answers.report(run(model, uploads(*files)), answers.all_are("RED", model.card))
    assert report.table[answers.NAME].tolist() == ["a.jpg", "a.jpg", "cut.jpg"]
    assert report.table[answers.PREDICTED].tolist()[:2] == ["red", "green"]
    assert "damaged" in report.table[answers.NOTE][2]
    assert (report.totals.images, report.totals.correct, report.totals.accuracy) == (2, 1, 0.5)
    with pytest.raises(UserError, match="knows blue, green and red"):
        answers.all_are("pink", model.card)


def test_a_folder_per_class_and_photos_that_it_learned_from(model, colours, tmp_path):
    write_classes(tmp_path, {"Red": 2, "green": 2, "other": 1}, first_seed=500)
    shutil.copy(
        open_dataset(colours).part("train").query("label == 'red'")["source"].iloc[0].content, tmp_path / "Red/seen.jpg"
    )
    report = answers.report(run(model, photos_at(tmp_path)), answers.by_folder(model.card))
    assert (report.totals.images, report.totals.correct) == (4, 4)
    assert "1 photo that the model learned from" in report.totals.remark
    assert "learned from this photo" in report.table.set_index(answers.NAME).loc["Red/seen.jpg", answers.NOTE]


def test_raw_twins_and_clutter_are_dropped_from_uploads():
    names = ["IMG_1.CR3", "IMG_1.JPG", "IMG_2.CR3", ".DS_Store", "trip/Thumbs.db", "trip/._IMG_1.JPG"]
    assert [entry.file.name for entry in without_clutter(uploads(*((name, b"") for name in names)))] == names[1:3]


def test_an_interrupted_folder_goes_on_and_a_changed_photo_is_done_again(model, tmp_path, monkeypatch):
    write_classes(tmp_path, {"x": 30}, first_seed=500)

    def interrupt(message, done, total):
        if done == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Batch(model, photos_at(tmp_path), False).run(interrupt)
    scene(1, GREEN).save(tmp_path / "x/photo500.jpg")
    asked = []
    monkeypatch.setattr(batches, "answer_whole", lambda model, file: asked.append(file) or answer_whole(model, file))
    assert [answer.guess.predicted for answer in run(model, photos_at(tmp_path)).answers] == ["green"] + ["red"] * 29
    assert len(asked) == 11


def test_uploads_leave_nothing_on_disk(model):
    run(model, uploads(("private.jpg", encoded(scene(900)))))
    assert not any(b"private.jpg" in path.read_bytes() for path in workspace.home().rglob("*") if path.is_file())


def test_verdicts(model):
    features, limits = describe(scene(900, RED), model.extractors), model.card.limits

    def under(**changes):
        return judge(replace(model, card=replace(model.card, limits=replace(limits, **changes))), features)

    assert under().verdict == "sure"
    assert under(confidence=1.01).verdict == under(evidence=1e9).verdict == "unsure"
    assert (under(familiar=2).verdict, under(familiar=2).confidence) == ("unfamiliar", pytest.approx(1 / 3))


def test_the_heat_is_where_the_evidence_is_and_similar_photos_are_similar(model):
    image = Image.new("RGB", (224, 224), (128, 128, 128))
    image.paste(scene(900, RED, (96, 96)), (0, 0))
    heat = explain.heat_map(model, image)
    assert heat[:96, :96].mean() > 3 * heat[128:, 128:].mean()
    similar = explain.similar_photos(model, scene(900, GREEN))
    assert set(zip(similar["label"], similar["split"], strict=True)) == {("green", "train")}


def test_a_burst_is_corrected_at_once_and_joins_the_dataset(model, colours):
    batch = run(model, uploads(*((f"{s}.jpg", shot(900 + s, s)) for s in (0, 20, 2, 4, 40))))
    assert (corrections.burst(batch, 2), corrections.burst(batch, 1), corrections.burst(batch, 4)) == (
        [0, 2, 3],
        [1],
        [4],
    )
    corrections.correct(batch, [0, 2, 3], "crimson", teach=True)
    assert answers.filed_as(answers.report(batch, None, corrections.corrections()).table).tolist() == [
        "crimson",
        "red",
        "crimson",
        "crimson",
        "red",
    ]
    assert open_dataset(colours).counts.loc["crimson"].tolist() == [3, 0, 0]


def test_saving_never_replaces_a_file_or_leaves_the_chosen_folder(model, tmp_path):
    files = [("a.jpg", encoded(scene(seed, RED))) for seed in (900, 901)] + [("b.jpg", encoded(scene(902, RED)))]
    batch, target = run(model, uploads(*files)), tmp_path / "out"
    named = {answer.digest: name for answer, name in zip(batch.answers, ["red", "red", "../<R&D>"], strict=True)}
    target.mkdir()
    (target / "a.xmp").write_text("my own edits")
    assert "Copied 3 photos" in filing.save_copies(batch, named, target, quietly)
    assert "3 were there already" in filing.save_copies(batch, named, target, quietly)
    copies = {path.relative_to(target).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.jpg")}
    assert copies == {"red/a.jpg": files[0][1], "red/a (2).jpg": files[1][1], "..__R&D_/b.jpg": files[2][1]}
    assert "Wrote 1 keyword file" in filing.save_sidecars(batch, named, target, quietly)
    assert (target / "a.xmp").read_text() == "my own edits"
    assert [item.text for item in ElementTree.parse(target / "b.xmp").findall(".//{*}li")] == ["../<R&D>"]


def test_the_finder_is_on_only_for_aircraft():
    assert are_aircraft(["F-16", "Spitfire", "Airbus A320"], [], np.empty((0, 0)))
    assert not are_aircraft(["oak", "beech", "B2"], [], np.empty((0, 0)))


def test_the_ready_made_model_names_narrows_and_admits_ignorance(real_networks):
    jumbo = practice.draw("B747", 42, flattering=True)
    assert guess_image(ready_made(), jumbo).predicted == "B747"
    assert {name for name, _ in guess_image(ready_made({"F16", "A320"}), jumbo).top} == {"F16", "A320"}
    assert guess_image(ready_made(), scene(1)).verdict == "unfamiliar"


def test_each_aircraft_gets_its_own_answer_after_a_provisional_one(real_networks):
    sky = Image.new("RGB", (1800, 1200), (120, 165, 220))
    sky.paste(practice.draw("B747", 42, flattering=True).resize((900, 600)), (50, 50))
    sky.paste(practice.draw("Spitfire", 42, flattering=True), (1200, 800))
    batch, early = Batch(ready_made(), uploads(("two.jpg", encoded(sky))), find=True), []
    (answer,) = batch.run(lambda *_: early.append(batch.answers[0]))
    assert next(filter(None, early)).provisional
    assert not answer.provisional
    assert [one.guess.predicted for one in answer.aircraft] == ["B747", "Spitfire"]
    assert answer.guess == answer.aircraft[0].guess
    assert answer.aircraft[1].box[0] > 1150
