"""The Python API. Its documented examples run in test_package, where it is installed."""

import gc
import io
import shutil

import pytest
from PIL import ExifTags, Image

from core import api
from core.api import training
from core.exchange import sharing
from core.models import library
from core.progress import quietly
from core.storage import workspace
from tests.support.pictures import encoded, scene

GREEN = (40, 180, 60)


def test_paths_and_images_get_a_row_each_in_order(model, tmp_path, capsys):
    scene(900).save(photo := tmp_path / "red.jpg")
    (tmp_path / "page.jpg").write_text("<html>")
    cut_off = Image.open(io.BytesIO(encoded(scene(902))[:900]))
    table = api.load("Colours").identify([scene(901, GREEN), tmp_path, cut_off, str(photo)], progress=False)
    assert table["file"].tolist() == ["image 1", str(tmp_path / "page.jpg"), str(photo), "image 3", str(photo)]
    assert table["predicted"].fillna("").tolist() == ["green", "", "red", "", "red"]
    assert "web page" in table["error"][1] and "damaged" in table["error"][3]
    assert capsys.readouterr() == ("", "")
    assert list(api.load("colours").identify([]).columns) == list(table.columns)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
def test_an_open_image_is_answered_as_its_file_is(model, tmp_path, mode):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    scene(900).convert(mode).save(file := tmp_path / "photo.png", exif=exif)
    table = api.load("colours").identify([file, image := Image.open(file)])
    assert table["top"][0] == table["top"][1]
    assert (image.mode, image.size) == (mode, (96, 72))  # the caller's own is as it was


def test_a_file_is_used_without_joining_the_saved_models(model, tmp_path):
    sharing.write(model.card, file := tmp_path / "sent.planespotter", False, quietly)
    loaded = api.load(str(file))
    assert (loaded.name, library.cards()) == ("colours", [model.card])
    assert loaded.identify(scene(900))["top"][0] == api.load("colours").identify(scene(900))["top"][0]
    assert loaded.export(tmp_path / "again.planespotter")[0].exists()
    left_by_a_crash = shutil.copytree(library.folder(loaded.card.id), library.folder(f"{workspace.LOADED}{2**30}-x"))
    workspace.sweep()
    assert not left_by_a_crash.exists() and library.folder(loaded.card.id).exists()
    del loaded
    gc.collect()
    assert [path.name for path in workspace.home("models").iterdir() if path.is_dir()] == [model.card.id]


def test_ctrl_c_returns_the_best_model_so_far(tiny_networks, colours, monkeypatch):
    def line(epoch):
        if epoch.number == 14:
            raise KeyboardInterrupt
        return ""

    monkeypatch.setattr(training, "_line", line)
    trained = api.train(colours, recipe="quick", epochs=1000, batch_size=1, progress=False)
    assert trained.card.training.stopped_early and trained.classes == ["blue", "green", "red"]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: api.train("nowhere", recipe="best"), api.UserError, "Choose from standard"),
        (lambda: api.load("nobody"), api.UserError, "no model called"),
        (lambda: api.load("gone.planespotter"), api.UserError, "nothing at"),
        (lambda: api.load(__file__), api.UserError, "not a .planespotter"),
        (lambda: api.load().export("a.h5"), api.UserError, "ready-made"),
        (lambda: api.load().identify(b"bytes"), TypeError, "path or a Pillow image, not bytes"),
    ],
)
def test_mistakes_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
