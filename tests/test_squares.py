from unittest import mock

import numpy as np
import pytest

from core import photos, squares
from core.datasets.dataset import open_dataset
from core.files import FileError
from core.networks.published import SIDE
from core.recognition import varied
from core.recognition.features import example_pixels
from tests.pictures import scene


def add_large_photo(root, seed):
    (root / "red").mkdir(exist_ok=True)
    scene(seed, size=(1800, 1200)).save(file := root / "red" / f"{seed}.webp", method=0)
    dataset = open_dataset(root)
    example = dataset.examples.set_index("file").loc[f"red/{seed}.webp"]
    return file, example["id"], example["source"], example["digest"]


def test_a_slow_photo_is_decoded_once_and_looks_the_same(tmp_path):
    file, id_, source, digest = add_large_photo(tmp_path, 0)
    expected = photos.squash(photos.decode(source).image, SIDE)
    with mock.patch.object(photos, "decode", side_effect=AssertionError):
        assert np.array_equal(example_pixels(id_, source, digest, None), expected)
    assert not np.array_equal(example_pixels(id_, source, digest, (0, 0, 500, 500)), expected)
    assert not np.array_equal(example_pixels(id_ + varied.MARK, source, digest, None), expected)
    scene(1).save(file)
    with pytest.raises(FileError, match="changed"):
        example_pixels(id_, source, digest, None)


def test_a_full_store_makes_way_for_new_photos(tmp_path, monkeypatch):
    monkeypatch.setattr(squares, "MOST_BYTES", 100_000)
    (_, *old), (_, *new) = add_large_photo(tmp_path, 0), add_large_photo(tmp_path, 1)
    assert squares.kept(old[-1]) is None
    assert squares.kept(new[-1]) is not None
    assert example_pixels(*old, None).shape == (SIDE, SIDE, 3)
