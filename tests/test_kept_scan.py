import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from core.curation import edits
from core.datasets import record, scan
from core.datasets.dataset import open_dataset
from core.datasets.decisions.steps import Correct, Subject
from core.media.files import File
from tests.support.pictures import encoded, scene, write_classes


@pytest.fixture
def root(tmp_path):
    root = write_classes(tmp_path / "set", {"a": 6, "é": 6})
    shutil.copyfile(next(root.glob("a/*")), root / "a" / "copy.jpg")
    (root / "a" / "page.jpg").write_text("<html>")
    return root


@pytest.mark.parametrize("zipped", [False, True])
def test_opening_again_lists_nothing_and_gives_the_same_dataset(root, zipped, monkeypatch):
    root = Path(shutil.make_archive(root, "zip", root)) if zipped else root
    ((digest, name),), _ = edits.keep_copies(ledger := record.ledger(root), [File("new.jpg", encoded(scene(99)))])
    ledger.record("", Correct([Subject(f"{digest}@2,2,40,40", name)], "a", teach=True))
    first = open_dataset(root)
    monkeypatch.delattr(scan, "list_files")
    again = open_dataset(root)
    for table in ("examples", "left_out", "skipped"):
        pd.testing.assert_frame_equal(getattr(again, table), getattr(first, table))
    assert len(again.skipped) == 1 and again.examples["box"].notna().sum() == 1 and not again.is_stale()


def test_a_photo_changed_in_place_is_seen_even_with_its_date_put_back(root):
    before, photo = open_dataset(root), next(root.glob("é/*"))
    stat = photo.stat()
    photo.write_bytes(encoded(scene(99)))
    os.utime(photo, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert set(open_dataset(root).examples["id"]) - set(before.examples["id"]) == {File.at(photo).digest()}


def test_a_damaged_kept_scan_is_made_afresh(root):
    before = open_dataset(root)
    (record.folder(root) / "scan.parquet").write_bytes(b"PAR1")
    pd.testing.assert_frame_equal(open_dataset(root).examples, before.examples)


def test_a_file_that_could_not_be_opened_gets_another_try(root, monkeypatch):
    really_open = Path.open

    def failing(path, *how, **more):
        if path.name == "copy.jpg":
            raise OSError(5, "Input/output error")
        return really_open(path, *how, **more)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing)
        assert "a/copy.jpg" in set(open_dataset(root).skipped["file"])
    assert "a/copy.jpg" in set(open_dataset(root).examples["file"])


def test_an_edit_does_not_look_at_the_files_again_unless_some_came(root, monkeypatch):
    before = open_dataset(root)
    edits.rename_class(before, "a", "b")
    with monkeypatch.context() as patch:
        patch.delattr(scan, "fingerprint")
        assert open_dataset(root, before_edit=before).classes == ["b", "é"]
    (root / "a" / "late.jpg").write_bytes(encoded(scene(98)))
    assert len(open_dataset(root, before_edit=before).examples) == len(before.examples) + 1
