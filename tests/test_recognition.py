import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image

from core import practice
from core.datasets.dataset import open_dataset
from core.embeddings.embedding import embed_image
from core.embeddings.example import Example
from core.errors import UserError
from core.exchange import filing
from core.media.files import File
from core.media.listing import Entry
from core.media.selection import photos_at, without_clutter
from core.models.ready_made import are_aircraft, ready_made
from core.progress import quietly
from core.recognition import explain
from core.recognition.answer import guess_image, judge
from core.recognition.identification import Identification
from core.reports import answers
from tests.support.pictures import encoded, scene, write_classes

RED, GREEN = (200, 40, 40), (40, 180, 60)


def run(model, entries, find=False):
    identification = Identification(model, entries, find)
    identification.run()
    return identification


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


def test_verdicts(model):
    embedding, limits = embed_image(scene(900, RED), model.extractors), model.card.limits

    def under(**changes):
        return judge(replace(model, card=replace(model.card, limits=replace(limits, **changes))), [embedding])[0]

    assert under().verdict == "sure"
    assert under(confidence=1.01).verdict == under(evidence=1e9).verdict == "unsure"
    assert (under(familiar=2).verdict, under(familiar=2).confidence) == ("unfamiliar", pytest.approx(1 / 3))


def test_the_heat_is_where_the_evidence_is_and_similar_photos_are_similar(model):
    image = Image.new("RGB", (224, 224), (128, 128, 128))
    image.paste(scene(900, RED, (96, 96)), (0, 0))
    heat = explain.heat_map(model, image)
    assert heat[:96, :96].mean() > 3 * heat[128:, 128:].mean()
    similar = explain.similar_photos(model, Example(file := File("a.jpg", encoded(scene(900, GREEN))), file.digest()))
    assert set(zip(similar["label"], similar["split"], strict=True)) == {("green", "train")}


def test_saving_never_replaces_a_file_or_leaves_the_chosen_folder(model, tmp_path):
    files = [("a.jpg", encoded(scene(seed, RED))) for seed in (900, 901)] + [("b.jpg", encoded(scene(902, RED)))]
    identification, target = run(model, uploads(*files)), tmp_path / "out"
    named = {position: {0: name} for position, name in enumerate(["red", "red", "../<R&D>"])}
    target.mkdir()
    (target / "a.xmp").write_text("my own edits")
    assert "Copied 3 photos" in filing.save_copies(identification, named, target, quietly)
    assert "3 were there already" in filing.save_copies(identification, named, target, quietly)
    copies = {path.relative_to(target).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.jpg")}
    assert copies == {"red/a.jpg": files[0][1], "red/a (2).jpg": files[1][1], "..__R&D_/b.jpg": files[2][1]}
    assert "Wrote 1 keyword file" in filing.save_sidecars(identification, named, target, quietly)
    assert (target / "a.xmp").read_text() == "my own edits"
    assert [item.text for item in ElementTree.parse(target / "b.xmp").findall(".//{*}li")] == ["../<R&D>"]


def test_the_finder_is_on_only_for_aircraft():
    assert are_aircraft(["F-16", "Spitfire", "Airbus A320"])
    assert not are_aircraft(["oak", "beech", "B2"])


def test_the_ready_made_model_names_narrows_and_admits_ignorance(real_networks):
    jumbo = practice.draw("B747", 42, flattering=True)
    assert guess_image(ready_made(), jumbo).predicted == "B747"
    assert {name for name, _ in guess_image(ready_made({"F16", "A320"}), jumbo).top} == {"F16", "A320"}
    assert guess_image(ready_made(), scene(1)).verdict == "unfamiliar"


def test_each_aircraft_gets_its_own_answer_after_a_provisional_one(real_networks):
    sky = Image.new("RGB", (1800, 1200), (120, 165, 220))
    sky.paste(practice.draw("B747", 42, flattering=True).resize((900, 600)), (50, 50))
    sky.paste(practice.draw("Spitfire", 42, flattering=True), (1200, 800))
    identification, early = Identification(ready_made(), uploads(("two.jpg", encoded(sky))), find=True), []
    (answer,) = identification.run(lambda *_: early.append(identification.answers[0]))
    assert next(filter(None, early)).provisional
    assert not answer.provisional
    assert [one.guess.predicted for one in answer.aircraft] == ["B747", "Spitfire"]
    assert answer.guess == answer.aircraft[0].guess
    assert answer.aircraft[1].box[0] > 1150
