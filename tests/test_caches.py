import time
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from core.datasets.dataset import open_dataset
from core.embeddings.example import examples_in
from core.media import photos
from core.media.files import FileError
from core.networks.published import SIDE
from core.storage import caches, store, workspace
from core.storage.store import Cache
from tests.support.pictures import scene

SMALL = Cache("small", 1, budget=1e6, memory_budget=30_000)


def put(keys, private=False):
    for key in keys:
        with SMALL.open(bytes) as opened:
            opened.put(key, bytes(10_000), private)


def held(keys):
    with SMALL.open(bytes) as opened:
        return list(filter(opened.get(keys).__contains__, keys))


def test_a_full_cache_evicts_its_oldest_entries_and_only_those():
    put(keys := [f"key {number}" for number in range(300)])
    assert 75 <= len(held(keys)) <= 100 and held(keys) == keys[-len(held(keys)) :]
    assert SMALL.file.stat().st_size < 1.05 * SMALL.budget


def test_an_entry_that_is_still_used_is_not_old(monkeypatch):
    put(["used", "unused", *map(str, range(60))])
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 2 * store.RENEW_AFTER)
    assert held(["used"])
    put(map(str, range(60, 120)))
    assert held(["used", "unused"]) == ["used"]


def test_private_entries_stay_in_memory_within_a_budget():
    put("abcd", private=True)
    assert held(list("abcd")) == ["c", "d"]
    assert not list(workspace.home().iterdir())


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_cache_is_begun_again(start):
    put(["old"])
    SMALL.file.write_bytes(SMALL.file.read_bytes()[:start].ljust(SMALL.file.stat().st_size, b"?"))
    assert held(["old"]) == []
    put(["new"])
    assert held(["old", "new"]) == ["new"]


def test_a_cache_that_is_freed_while_open_goes_on():
    put(["old"])
    with SMALL.open(bytes) as opened:
        assert opened.get(["old"])
        workspace.discard(SMALL.file.parent)
        opened.put("new", b"1")
    assert held(["new"]) == ["new"]


def test_files_of_other_versions_are_swept_away():
    put(["undeclared"])
    with caches.PIXELS.open(bytes) as opened:
        opened.put("kept", b"1")
    caches.sweep()
    assert list(SMALL.file.parent.iterdir()) == [caches.PIXELS.file]


def test_a_slow_photo_is_decoded_once_and_looks_the_same(tmp_path):
    (tmp_path / "red").mkdir()
    scene(0, size=(1800, 1200)).save(file := tmp_path / "red/large.webp", method=0)
    [example] = examples_in(open_dataset(tmp_path).unlabelled)
    expected = photos.squash(photos.decode(example.source).image, SIDE)
    with mock.patch.object(photos, "decode", side_effect=AssertionError):
        assert np.array_equal(example.pixels(), expected)
    for other in (replace(example, box=(0, 0, 500, 500)), replace(example, augmented=True)):
        assert not np.array_equal(other.pixels(), expected)
    scene(1).save(file)
    with pytest.raises(FileError, match="changed"):
        example.pixels()
