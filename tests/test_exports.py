"""Every recipe in every format, run by its own script in a process that has none of our code."""

import zipfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file

from core import cli
from core.embeddings.embedding import embed_image
from core.exchange import export, usage
from core.media import photos
from core.models import library
from core.models.card import Limits
from core.models.head import Head
from core.models.model import Memory, Model
from core.networks.own import TUNED_DINOV2
from core.networks.published import SIDE
from core.networks.weights import weights_file
from core.progress import quietly
from core.storage import documents, workspace
from core.training.recipes import RECIPES, THOROUGH
from tests.support.exports import run_script, whole_photo_guesses
from tests.support.pictures import scene, write_classes
from tests.support.tiny_efficientnet import shrink_efficientnet

OWN_NETWORKS = {"classic": "efficientnet", "small-cnn": "small_cnn"}
CLASSES = ["Mirage Ⅲ é", "=1+1", 'it\'s "10"']


def tiny_model(recipe, like, scratch):
    """The recipe's networks, under a head that picks the nearest class."""
    import keras

    from core.networks import convert
    from core.networks.blocks import Tensors
    from core.networks.transformer import last_dinov2_block

    extractors, card = recipe.frozen, replace(like.card, id=workspace.new_id(), classes=CLASSES, limits=Limits())
    card = replace(card, networks=[network.key for network in extractors])
    if not extractors:
        keras.utils.set_random_seed(0)
        weights = convert.UNTRAINED[OWN_NETWORKS[recipe.key]]("own").get_weights()
        extractors = (own := library.own_network(OWN_NETWORKS[recipe.key], weights, scratch / "weights"),)
        card = replace(card, own_network=own.architecture, own_digest=own.digest)
        convert.prepare(own)
    elif recipe == THOROUGH:
        block = last_dinov2_block(Tensors(load_file(weights_file(extractors[-1]))))
        own = library.own_network(TUNED_DINOV2, [2 * block[name] for name in sorted(block)], scratch / "weights")
        extractors = (*extractors[:-1], own)
        card = replace(card, networks=card.networks[:-1], own_network=own.architecture, own_digest=own.digest)
        convert.prepare(own)
    table = library.examples(like.card.id)
    vectors = np.stack([embed_image(photos.decode(file).image, extractors).features() for file in table["source"]])
    middles = np.stack([vectors[table["label"] == name].mean(0) for name in ("red", "green", "blue")])
    kernel = 8 * np.linalg.pinv(middles - vectors.mean(0), rcond=1e-3)
    layers = [(kernel, -vectors.mean(0) @ kernel), *[(np.eye(3), np.zeros(3))] * (not recipe.frozen)]
    model = Model(card, extractors, Head(tuple(layers)), Memory(np.empty((0, 0)), np.empty(0, int)))
    return library.load(library.save(model, table, np.empty(0, int), np.empty((0, 3))).id)


@pytest.mark.parametrize("recipe", RECIPES)
def test_each_formats_script_agrees_with_the_app(model, recipe, tmp_path, monkeypatch):
    shrink_efficientnet(monkeypatch)
    made = tiny_model(RECIPES[recipe], model, tmp_path)
    guesses = whole_photo_guesses(made, write_classes(tmp_path / "new", dict.fromkeys("abc", 4), first_seed=500))
    sure = {path: guess for path, guess in guesses.items() if guess.verdict == "sure"}
    assert {guess.predicted for guess in sure.values()} == set(CLASSES)
    for suffix in usage.RUNTIMES:
        request = export.Request(made.card.id, tmp_path / f"it's {{a}} model{suffix}")
        *_, script = export.export_job(request, SimpleNamespace(progress=quietly))
        names, confidences = zip(*run_script(tmp_path / script, list(sure)), strict=True)
        assert list(names) == [guess.predicted for guess in sure.values()], suffix
        assert confidences == pytest.approx([guess.confidence for guess in sure.values()], abs=0.03), suffix


@pytest.mark.parametrize("colour", [(200, 40, 40), (250, 250, 250)])
def test_script_prepares_a_photo_as_the_app_does(tmp_path, monkeypatch, colour):
    exif, photo = Image.Exif(), scene(1, colour).convert("RGBA")
    exif[0x0112] = 6  # on its side
    photo.putalpha(scene(2).convert("L"))
    photo.save(file := tmp_path / "photo.png", exif=exif)
    documents.write(names := tmp_path / "names.json", {"only": 0})
    monkeypatch.setitem(usage.RUNTIMES, ".none", usage.Runtime("", "", "None", "numpy.ones(1)"))
    monkeypatch.setattr("sys.argv", ["script", str(file)])
    exec(usage.script(tmp_path / "model.none", names), scope := {"__file__": str(tmp_path / "script.py")})
    assert (scope["pixels"][0] == photos.squash(photos.decode(photos.File.at(file)).image, SIDE)).all()


def test_download_is_one_zip_that_works_unpacked(model, colours, tmp_path):
    export.make_download(model.card, ".tflite", False, quietly)
    assert list(library.exports(model.card.id).iterdir()) == [export.download_file(model.card, ".tflite", False)]
    with zipfile.ZipFile(export.download_file(model.card, ".tflite", False)) as bundle:
        bundle.extractall(tmp_path)
    assert run_script(tmp_path / "model.predict.py", [next(colours.glob("blue/*"))])[0][0] == "blue"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["colours", "--output", "model.pt"], "must end in"),
        (["colours", "--output", "nowhere/model.h5"], "cannot be written"),
        (["colours", "--output", "model.h5", "--with-photos"], "Only a .planespotter"),
        (["shapes", "--output", "model.h5"], "no model called shapes"),
    ],
)
def test_mistakes_get_a_sentence(model, arguments, reason, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["export", *arguments]) == 2
    assert reason in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
