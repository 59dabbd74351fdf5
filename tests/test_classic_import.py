"""Files as the classic script writes them, and files that only look like them."""

import json
import pickle
import zipfile
from types import SimpleNamespace

import h5py
import numpy as np
import pytest
from safetensors.numpy import load_file

from core import cli
from core.errors import UserError
from core.exchange import importing
from core.media import photos
from core.models import library
from core.models.head import softmax
from core.networks.published import SIDE
from core.progress import quietly
from core.recognition.answer import guess_image
from core.storage import documents
from tests.support.pictures import scene, write_classes
from tests.support.tiny_efficientnet import shrink_efficientnet

IMAGES = [scene(seed, colour) for seed, colour in enumerate([(200, 40, 40), (40, 180, 60), (90, 90, 220)] * 2)]
PIXELS = np.float32([photos.squash(image, SIDE) for image in IMAGES])
INDICES = {"F4": 2, "A10": 0, "F15": 1}


@pytest.fixture
def classic(monkeypatch):
    """Builds the script's model. Asking for ImageNet weights adds a layer, so we ask, and skip only the download."""
    import keras
    from keras import layers

    def build(nested=True, side=SIDE, pooling="max", units=256, activation="relu"):
        keras.utils.set_random_seed(0)
        with monkeypatch.context() as patch:
            patch.setattr("keras.src.utils.file_utils.get_file", lambda *_, **__: "")
            patch.setattr(keras.Model, "load_weights", lambda *_: None)
            options = {"include_top": False, "weights": "imagenet", "input_shape": (side, side, 3), "pooling": pooling}
            base = keras.applications.EfficientNetB3(**options)
        base.layers[2].set_weights([np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225]), np.array(0)])
        base.layers[2].finalize_state()
        top = [layers.BatchNormalization(), layers.Dense(units, activation, kernel_regularizer="l2")]
        top += [layers.Dropout(0.45), layers.Dense(3, "softmax")]
        if nested:
            model = keras.Sequential([base, *top])
        else:
            x = base.output
            for layer in top:
                x = layer(x)
            model = keras.Model(base.input, x)
        # One look at the pictures sets every batch normalisation, so that the answers depend on what it is shown.
        for layer in (*base.layers, top[0]):
            if isinstance(layer, layers.BatchNormalization):
                layer.momentum = 0.0
        model(PIXELS[:, :side, :side], training=True)
        model.compile("adamax", "categorical_crossentropy")
        return model

    return build


@pytest.fixture
def bring(tmp_path, monkeypatch):
    """Imports in this process, where the network is a tiny one."""
    shrink_efficientnet(monkeypatch)
    documents.write(indices := tmp_path / "class_indices.json", INDICES)

    def run(file, classes=indices):
        request = importing.Request(file, file.name, classes)
        reporter = SimpleNamespace(progress=quietly, job=SimpleNamespace(folder=tmp_path))
        return library.load(importing.import_job(request, reporter))

    return run


def test_the_real_network_answers_as_plain_keras_does(classic, tmp_path):
    model = classic()
    model.save(file := tmp_path / "my model.h5")
    documents.write(indices := tmp_path / "class_indices.json", INDICES)
    assert cli.main(["import", str(file), "--classes", str(indices)]) == 0
    imported, expected = library.load(library.find("my model").id), np.array(model(PIXELS))
    from core.networks import convert

    convert.prepare(imported.extractors[0])
    assert np.ptp(expected, axis=0).max() > 0.1
    for image, shares in zip(IMAGES, expected, strict=True):
        wanted = {name: shares[index] for name, index in INDICES.items()}
        assert dict(guess_image(imported, image).top) == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("suffix", [".keras", ".h5"])
@pytest.mark.parametrize("nested", [True, False])
def test_each_way_of_building_and_saving(bring, classic, tmp_path, suffix, nested):
    from core.networks import convert

    model = classic(nested)
    model.save(file := tmp_path / f"model{suffix}")
    imported = bring(file.rename(tmp_path / "no suffix"))
    features = np.array(convert.build(imported.extractors[0])(PIXELS)[0])
    assert softmax(imported.head.logits(features)) == pytest.approx(np.array(model(PIXELS)), abs=1e-4)


@pytest.mark.parametrize(("function", "power"), [("math.multiply", 1), ("math.truediv", -1)])
def test_keras_2_writes_the_second_scaling_as_an_operation(bring, classic, tmp_path, function, power):
    classic(nested=False).save(file := tmp_path / "model.h5")
    before = load_file(bring(file).extractors[0].weights)["0001"]
    with h5py.File(file, "a") as store:
        config = json.loads(store.attrs["model_config"])
        layer = config["config"]["layers"][3]
        node = ["normalization", 0, 0, {"y": [[[[scale**power for scale in layer["config"]["scale"]]]]]}]
        layer |= {"class_name": "TFOpLambda", "config": {"function": function}, "inbound_nodes": [node]}
        store.attrs["model_config"] = json.dumps(config)
    assert load_file(bring(file).extractors[0].weights)["0001"] == pytest.approx(before)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"side": 128}, "input is 128 × 128"),
        ({"pooling": "avg"}, "GlobalAveragePooling2D"),
        ({"units": 64}, "another size"),
        ({"activation": "tanh"}, "another activation"),
    ],
)
def test_other_models_are_refused_with_the_reason(bring, classic, tmp_path, change, reason):
    classic(**change).save(file := tmp_path / "model.keras")
    with pytest.raises(UserError, match=reason):
        bring(file)
    assert not library.cards()


def test_class_names_are_asked_for(bring, classic, tmp_path):
    classic().save(file := tmp_path / "model.keras")
    with pytest.raises(UserError, match="holds no class names"):
        bring(file, classes=None)


def test_layers_are_never_deserialised(bring, tmp_path, monkeypatch):
    import keras

    model = keras.Sequential([keras.Input((SIDE, SIDE, 3)), keras.layers.Lambda(lambda x: x), keras.layers.Dense(3)])
    monkeypatch.setattr(keras.layers.Lambda, "from_config", lambda *_, **__: pytest.fail("It was deserialised."))
    for file in (tmp_path / "lambda.keras", tmp_path / "lambda.h5"):
        model.save(file)
        with pytest.raises(UserError, match="Lambda layer"):
            bring(file)


def test_files_that_are_no_models(bring, tmp_path):
    (tmp_path / "pickle.h5").write_bytes(pickle.dumps({"weights": [1]}))
    (tmp_path / "numbers").write_bytes(bytes(16))
    with h5py.File(tmp_path / "weights.h5", "w") as store:
        store["dense/kernel"] = np.zeros(4)
    with h5py.File(tmp_path / "outside.h5", "w") as store:
        store.attrs["model_config"] = json.dumps({"config": {}})
        store.create_dataset("model_weights/a/kernel", (4,), "f4", external=[(tmp_path / "numbers", 0, 16)])
    with h5py.File(tmp_path / "ours.h5", "w") as store:
        store.attrs["model_config"] = json.dumps({"config": {"name": "planespotter"}})
    (tmp_path / "cut.h5").write_bytes((tmp_path / "weights.h5").read_bytes()[:900])
    with zipfile.ZipFile(tmp_path / "half.keras", "w") as archive:
        archive.writestr("config.json", "[]")
    reasons = {"pickle.h5": "neither", "weights.h5": "weights alone", "outside.h5": "other files"}
    for name, reason in (
        reasons | {"ours.h5": "as .planespotter", "cut.h5": "cut off", "half.keras": "damaged"}
    ).items():
        with pytest.raises(UserError, match=reason):
            bring(tmp_path / name)


def test_class_names_from_folders_are_sorted_as_keras_sorts_them(tmp_path):
    write_classes(tmp_path / "set" / "train", {"F4": 1, "a10": 1, "F15": 1})
    assert importing.class_names(tmp_path / "set", 3) == ["F15", "F4", "a10"]
    with pytest.raises(UserError, match="has 5 classes, but set has 3"):
        importing.class_names(tmp_path / "set", 5)


@pytest.mark.parametrize("text", ['["a", "b"]', '{"a": 0, "b": 2}', '{"0": "a", "1": "b"}', '{"a": 0, "b": null}', "{"])
def test_class_indices_must_number_every_class(tmp_path, text):
    (file := tmp_path / "class_indices.json").write_text(text)
    with pytest.raises(UserError, match="must give each class its number"):
        importing.class_names(file, 2)
