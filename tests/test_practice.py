import threading
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from core.practice import TYPES, draw, pictures, write_set
from core.practice.camera import any_view
from core.practice.paint import LIVERIES
from core.practice.raster import rasterise
from core.practice.render import render
from core.practice.sky import FAIR


def test_the_seed_decides_the_picture():
    picture = draw("F16", 3)
    assert (picture.mode, picture.size) == ("RGB", (448, 300))
    assert picture.tobytes() == draw("F16", 3).tobytes()
    assert picture.tobytes() != draw("F16", 4).tobytes()


def test_an_unknown_type_is_told_the_choices():
    with pytest.raises(ValueError, match=r"'Concorde'.*Spitfire"):
        draw("Concorde", 0)


@pytest.mark.parametrize("name", TYPES)
def test_the_aircraft_is_visible_and_wholly_in_the_frame(name):
    aircraft = pictures.MODELS[name].build()
    rng = np.random.default_rng(0)
    for _ in range(4):
        layer = render(aircraft, LIVERIES["olive"], any_view(rng), FAIR[0], pictures.SIZE, rng)
        left, top, right, bottom = layer.getbbox()
        assert 0 < left < right < layer.width
        assert 0 < top < bottom < layer.height
        assert (np.asarray(layer)[..., 3] == 255).mean() > 0.01


@pytest.mark.parametrize(
    ("name", "length", "span"),
    [("F16", 15.1, 10.0), ("F22", 18.9, 13.6), ("B2", 21.0, 52.4), ("B747", 70.7, 64.4), ("Spitfire", 9.1, 11.2)],
)
def test_models_have_their_real_size(name, length, span):
    extent = np.ptp(pictures.MODELS[name].build().mesh.points, axis=1)
    assert extent[:2] == pytest.approx([length, span], rel=0.04)


@pytest.mark.parametrize(("depths", "nearer"), [((1, 2), 0), ((2, 1), 1)])
def test_the_nearer_triangle_hides_the_other(depths, nearer):
    screen = np.array([[0, 0, 8] * 2, [0, 8, 0] * 2, np.repeat(depths, 3)], np.float32)
    fragments = rasterise(screen, np.array([[0, 3], [1, 4], [2, 5]]), 10, 10)
    assert len(fragments.pixel) == 36
    assert set(fragments.triangle) == {nearer}


def test_the_set_is_laid_out_by_type_and_holds_no_near_copies(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "PHOTOS_PER_TYPE", 3)
    calls = []
    write_set(tmp_path, lambda done, total: calls.append((done, total, threading.get_ident())))

    assert calls == [(done, 50, threading.get_ident()) for done in range(1, 51)]
    for name in TYPES:
        photos = sorted(path.name for path in (tmp_path / "photos" / name).iterdir())
        assert photos == [f"{name}_01.jpg", f"{name}_02.jpg", f"{name}_03.jpg"]
        assert len(list((tmp_path / "spare" / name).iterdir())) == 2
    files = list(tmp_path.rglob("*.jpg"))
    assert len({path.name for path in files}) == 50

    thumbnails = [np.asarray(Image.open(path).convert("L").resize((9, 8)), int) for path in files]
    hashes = [np.diff(thumbnail) > 0 for thumbnail in thumbnails]
    assert min((a != b).sum() for a, b in combinations(hashes, 2)) > 6
