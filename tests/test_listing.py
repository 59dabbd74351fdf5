import os
import shutil
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest

from core.datasets import managed, scan
from core.datasets.dataset import open_dataset
from core.embeddings.example import Example
from core.errors import UserError
from core.media import listing
from core.media.files import File
from tests.support.pictures import encoded, scene, write_classes

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links and pipes")


def summary(dataset):
    return sorted(zip(dataset.examples["digest"], dataset.examples["label"], dataset.examples["split"], strict=True))


@pytest.mark.parametrize("spell", ['"{}"', "'{}'", "{}/", "  {}  ", "“{}”"])
def test_paths_open_as_people_paste_them(tmp_path, spell):
    (folder := tmp_path / "mes avions é").mkdir()
    assert listing.resolve(spell.format(folder)) == folder.resolve()


def test_home_file_urls_and_decomposed_accents(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (folder := tmp_path / "mes avions é").mkdir()
    for text in ("~/mes avions é", folder.as_uri(), unicodedata.normalize("NFD", str(folder))):
        assert listing.resolve(text).samefile(folder)
    with pytest.raises(UserError, match="nothing at"):
        listing.resolve("~/elsewhere")


def test_clutter_is_ignored_and_odd_files_are_reported(tmp_path):
    write_classes(tmp_path, {"a": 3, "b": 3})
    for name in (
        ".DS_Store",
        "a/._x.jpg",
        "__MACOSX/a/x.jpg",
        "a/Thumbs.db",
        "b/desktop.ini",
        ".ipynb_checkpoints/x.jpg",
        "README.md",
        "a/README",
        "a/photo0.CR2",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"clutter")
    (tmp_path / "a/alone.nef").write_bytes(b"raw")
    (tmp_path / "a/empty.jpg").touch()
    (tmp_path / "b/download").write_bytes(encoded(scene(77)))
    dataset = open_dataset(tmp_path)
    assert dataset.counts.sum(axis=1).to_dict() == {"a": 3, "b": 4}
    assert sorted(dataset.skipped["file"]) == ["a/alone.nef", "a/empty.jpg", "a/photo0.CR2"]
    assert "RAW" in dataset.skipped.set_index("file").loc["a/alone.nef", "reason"]


def test_a_zip_gives_the_same_as_its_folder_and_is_not_unpacked(colours, tmp_path):
    zipped = Path(shutil.make_archive(str(tmp_path / "set"), "zip", colours.parent, colours.name))
    assert summary(open_dataset(zipped)) == summary(open_dataset(colours))
    assert list(tmp_path.iterdir()) == [zipped]
    assert not list(Path(os.environ["PLANESPOTTER_HOME"]).rglob("*.jpg"))


def test_a_zip_that_reaches_past_4_gb(colours, tmp_path):
    with (tmp_path / "large.zip").open("wb") as file:
        file.seek(2**32 + 5)  # a hole, which takes no disk
        with zipfile.ZipFile(file, "w") as archive:
            for path in colours.glob("*/*"):
                archive.write(path, path.relative_to(colours))
    assert summary(open_dataset(tmp_path / "large.zip")) == summary(open_dataset(colours))
    (tmp_path / "large.zip").unlink()


def test_a_zip_from_macos_keeps_its_accents(tmp_path):
    name = unicodedata.normalize("NFD", "Étendard").encode()
    with zipfile.ZipFile(tmp_path / "mac.zip", "w") as archive:
        archive.writestr(f"{'x' * len(name)}/1.jpg", encoded(scene(1)))
        archive.writestr("Mirage/2.jpg", encoded(scene(2)))
    (tmp_path / "mac.zip").write_bytes((tmp_path / "mac.zip").read_bytes().replace(b"x" * len(name), name))
    assert set(open_dataset(tmp_path / "mac.zip").classes) == {"Étendard", "Mirage"}


@pytest.mark.parametrize(
    ("fault", "cause"), [("outside", "points outside"), ("password", "password"), ("cut", "cut off")]
)
def test_bad_zips_are_refused_with_the_cause(tmp_path, fault, cause):
    with zipfile.ZipFile(path := tmp_path / "bad.zip", "w") as archive:
        archive.writestr("../a/1.jpg" if fault == "outside" else "a/1.jpg", encoded(scene(1)))
        archive.infolist()[0].flag_bits |= fault == "password"
    if fault == "cut":
        path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(UserError, match=cause):
        open_dataset(path)
    assert list(tmp_path.iterdir()) == [path]
    assert not (tmp_path.parent / "a").exists()


@posix_only
def test_link_loops_pipes_and_a_read_only_folder(tmp_path):
    root = write_classes(tmp_path / "set", {"a": 3, "b": 3})
    write_classes(tmp_path, {"elsewhere": 2}, first_seed=50)
    (root / "a/loop").symlink_to(root)
    (root / "a/self").symlink_to(root / "a/self")
    (root / "c").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path)
    os.mkfifo(root / "b/pipe.jpg")
    root.chmod(0o555)
    before = {path: path.lstat().st_mtime_ns for path in [root, *root.glob("*"), *root.glob("*/*")]}
    assert open_dataset(root).counts.sum(axis=1).to_dict() == {"a": 3, "b": 3, "c": 2}
    assert {path: path.lstat().st_mtime_ns for path in [root, *root.glob("*"), *root.glob("*/*")]} == before
    root.chmod(0o755)


def test_files_that_change_or_vanish_give_no_stale_result(tmp_path):
    before = open_dataset(write_classes(tmp_path, {"a": 3, "b": 3}))
    scene(99).save(tmp_path / "a/photo0.jpg")
    (tmp_path / "a/photo1.jpg").unlink()
    assert before.is_stale()
    for example in before.examples.head(2).itertuples():
        with pytest.raises(UserError, match=r"changed|could not be opened"):
            Example(example.source, example.digest).image()
    after = open_dataset(tmp_path).examples
    assert len(after) == 5
    assert File.at(tmp_path / "a/photo0.jpg").digest() in set(after["digest"])


def test_far_too_much_is_refused(tmp_path, monkeypatch):
    for root in (Path(tmp_path.anchor), Path.home()):
        with pytest.raises(UserError, match="far more"):
            open_dataset(root)
    write_classes(tmp_path, {"a": 2, "b": 2, "c": 2})
    monkeypatch.setattr(scan, "MAX_CLASSES", 2)
    with pytest.raises(UserError, match="3 classes"):
        open_dataset(tmp_path)
    monkeypatch.setattr(listing, "MAX_PHOTOS", 5)
    with pytest.raises(UserError, match="over 5 photos"):
        open_dataset(tmp_path)


def test_a_dropped_folder_is_kept_inside_the_workspace():
    names = ["trip/a/1.jpg", "trip/a/1.jpg", "trip/b/../../../2.jpg", "trip/CON/3:4.jpg"]
    root = managed.keep_dropped([File(name, encoded(scene(seed))) for seed, name in enumerate(names)])
    dataset = open_dataset(root)
    assert (dataset.name, len(dataset.examples)) == ("trip", 4)
    assert all(source.content.resolve().is_relative_to(root) for source in dataset.examples["source"])


def test_a_dropped_zip(colours, tmp_path):
    content = Path(shutil.make_archive(str(tmp_path / "x"), "zip", colours)).read_bytes()
    dataset = open_dataset(managed.keep_dropped([File("Air show.zip", content)]))
    assert (dataset.name, summary(dataset)) == ("Air show", summary(open_dataset(colours)))
    assert managed.every() == [dataset.root]
    managed.delete(dataset.root)
    assert managed.every() == []
