"""The .planespotter file, and the files of released versions."""

import json
import shutil
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save

from core import cli
from core.embeddings.embedding import embed_image
from core.embeddings.example import examples_in
from core.errors import UserError
from core.exchange import sharing
from core.models import library
from core.models.card import FORMAT
from core.models.head import Head
from core.models.model import Memory, Model
from core.networks import readiness
from core.progress import quietly
from core.recognition.answer import guess_image
from core.reports import results_file
from core.reports.results import results
from core.storage import documents, workspace
from tests.support.pictures import reference_picture, scene

FIXTURES = Path(__file__).parent / "fixtures"
COLOURS = {"red": (200, 40, 40), "green": (40, 180, 60), "blue": (50, 60, 210)}


@pytest.fixture
def shared(model, tmp_path):
    sharing.write(model.card, tmp_path / "colours.planespotter", False, quietly)
    return tmp_path / "colours.planespotter"


def edited(file, name, change):
    with zipfile.ZipFile(file) as archive:
        parts = {member: archive.read(member) for member in archive.namelist()}
    parts[name] = json.dumps(json.loads(parts[name]) | change) if isinstance(change, dict) else change
    with zipfile.ZipFile(file, "w") as archive:
        for member, content in parts.items():
            archive.writestr(member, content)
    return file


def test_a_model_gives_identical_answers_in_an_empty_workspace(model, tmp_path, monkeypatch):
    blends = [scene(n, (200 - 8 * n, 40 + 7 * n, 50)) for n in range(21)]
    images = [*blends, Image.fromarray(reference_picture(90, 60)), Image.new("RGB", (9, 9))]
    # To the tiny networks everything looks familiar, so put that limit in the midst of these pictures.
    middle = np.median(model.familiarity([embed_image(image, model.extractors) for image in images]))
    model = replace(model, card=replace(model.card, limits=replace(model.card.limits, familiar=middle)))
    documents.write(library.folder(model.card.id) / library.CARD, asdict(model.card))
    before, score = [guess_image(model, image) for image in images], results(model.card).score
    assert cli.main(["export", "colours", "--output", str(file := tmp_path / "sent.planespotter")]) == 0
    monkeypatch.setenv("PLANESPOTTER_HOME", str(tmp_path / "other computer"))
    assert cli.main(["import", str(file)]) == 0
    (card,) = library.cards()
    assert [guess_image(library.load(card.id), image) for image in images] == before
    assert {guess.verdict for guess in before} >= {"sure", "unfamiliar"}
    assert results(card).score == score
    assert "Right on" in results_file.as_html(card)


def test_it_holds_no_photos_paths_or_file_names(model, colours, tmp_path):
    run = replace(model.card.training, dataset_name="private", notes=["labels.csv is odd.", "It is optimistic."])
    sharing.write(replace(model.card, training=run), file := tmp_path / "sent.planespotter", False, quietly)
    with zipfile.ZipFile(file) as archive:
        assert set(archive.namelist()) == {library.CARD, library.EXAMPLES, library.HEAD, library.MEMORY, library.TEST}
        text = (archive.read(library.CARD) + archive.read(library.EXAMPLES)).decode()
    assert not [secret for secret in (colours.parent.name, "/", ".jpg", ".csv", "private") if secret in text]
    assert "It is optimistic." in text


def test_photos_come_along_when_asked_and_can_be_passed_on(model, tmp_path):
    card, original = model.card, library.examples(model.card.id)
    for _ in range(2):
        sharing.write(card, file := tmp_path / "sent.planespotter", True, quietly)
        card = library.load(sharing.read(file, "", quietly)).card
    table = library.examples(card.id)
    assert (card.name, card.training.dataset) == ("colours 2 2", "")
    assert table["file"].tolist() == original["file"].tolist()
    for example in examples_in(table):
        assert example.source.content.is_relative_to(library.folder(card.id))
        assert example.image().size == (96, 72)


def test_nothing_in_the_file_becomes_a_path(model, shared, tmp_path):
    count, outside = len(library.examples(model.card.id)), str(tmp_path / "outside")
    edited(shared, library.CARD, {"id": outside, "own_digest": outside})
    edited(shared, library.EXAMPLES, {"path": [outside] * count, "digest": ["../../outside"] * count})
    edited(shared, "photos/../../outside", b"photo")
    card = library.load(sharing.read(shared, "", quietly)).card
    assert library.folder(card.id).parent == workspace.home("models")
    assert not card.own_digest
    assert {file.content for file in library.examples(card.id)["source"]} == {library.folder(card.id) / "photos/0"}
    assert not [*tmp_path.rglob("outside"), *workspace.home().rglob("outside")]


def test_an_own_network_is_checked_and_named_by_its_content(model, tmp_path):
    from core.networks import convert

    weights = convert.UNTRAINED["small_cnn"]("own").get_weights()
    own, head = library.own_network("small_cnn", weights, tmp_path / "w"), Head(((np.ones((128, 3)), np.ones(3)),))
    card = replace(model.card, id=workspace.new_id(), networks=[], own_network="small_cnn", own_digest="../other")
    made = Model(card, (own,), head, Memory(np.empty((0, 0)), np.empty(0, int)))
    card = library.save(made, library.examples(model.card.id), *library.test_answers(model.card.id))
    sharing.write(card, file := tmp_path / "own.planespotter", False, quietly)
    assert library.load(sharing.read(file, "", quietly)).card.own_digest == own.digest
    with pytest.raises(UserError, match="damaged"):
        sharing.read(edited(file, library.NETWORK, save({"0000": np.zeros(3)})), "", quietly)
    with pytest.raises(UserError, match="newer"):
        sharing.read(edited(file, library.CARD, {"own_network": "../other"}), "", quietly)


@pytest.mark.parametrize(
    ("part", "change", "reason"),
    [
        (library.CARD, {"format": FORMAT + 1}, "newer"),
        (library.CARD, {"networks": ["../other"]}, "newer"),
        (library.CARD, {"networks": []}, "damaged"),
        (library.CARD, {"name": 7}, "damaged"),
        (library.CARD, {"created": "yesterday"}, "damaged"),
        (library.CARD, {"limits": {"familiar": "high"}}, "damaged"),
        (library.CARD, {"classes": ["red", "green", "blue", "more"]}, "damaged"),
        (library.CARD, b"[", "damaged"),
        (library.EXAMPLES, {"label": ["red"]}, "damaged"),
        (library.HEAD, b"not tensors", "damaged"),
        (library.TEST, save({"rows": np.int32([999]), "probabilities": np.ones((1, 3))}), "damaged"),
    ],
    ids=range(11),
)
def test_a_damaged_file_is_refused_and_leaves_nothing(model, shared, part, change, reason):
    with pytest.raises(UserError, match=reason):
        sharing.read(edited(shared, part, change), "", quietly)
    assert [folder.name for folder in workspace.home("models").iterdir() if folder.is_dir()] == [model.card.id]


def test_a_cut_off_file_gets_a_sentence(shared, capsys):
    shared.write_bytes(shared.read_bytes()[:5000])
    assert cli.main(["import", str(shared)]) == 2
    assert capsys.readouterr().err.endswith(sharing.DAMAGED + "\n")


@pytest.mark.parametrize("released", range(1, FORMAT + 1))
def test_a_stored_workspace_and_a_stored_shared_file_still_open(tiny_networks, released):
    shutil.copytree(FIXTURES / f"workspace-{released}", workspace.home(), dirs_exist_ok=True)
    sharing.read(workspace.home() / "colours.planespotter", "sent", quietly)
    assert {card.name for card in library.cards()} == {"sent", "colours"}
    for card in library.cards():
        assert results(card).score.photos == card.training.tested == 6
        assert card.training.score_sentence in results_file.as_html(card)
        for name, colour in COLOURS.items():
            guess = guess_image(library.load(card.id), scene(900, colour))
            assert (guess.predicted, guess.verdict) == (name, "sure")


def test_a_model_that_release_0_2_fine_tuned_still_opens(tiny_networks):
    model = library.load(sharing.read(FIXTURES / "fine-tuned-0.2.0.planespotter", "", quietly))
    readiness.make_ready(model.extractors, quietly)
    assert results(model.card).score.photos == 12
    assert [guess_image(model, scene(900, colour)).predicted for colour in COLOURS.values()] == list(COLOURS)
