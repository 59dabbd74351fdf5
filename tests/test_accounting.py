"""Every file is an example, unsorted, a label file in use, listed with a true reason, or clutter."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.datasets import choosing
from core.datasets.dataset import open_dataset
from core.datasets.layouts.offers import WhichReading
from core.errors import UserError
from core.media import listing, photos
from tests.support.folders import CLASSES, mask, reasons, sizes, textured, write
from tests.support.pictures import encoded, scene

FOLDERS = [
    "a",
    "b",
    "train",
    "test",
    "jets_test",
    "images",
    "masks",
    "docs",
    "crop",
    "dataset",
    "DCIM",
    "day1",
    "x.lrdata",
]
# What each is called, what is in it, and a word that any reason for it must hold.
KINDS = {
    "photo": ("{}.jpg", lambda seed: encoded(textured(scene(seed))), ""),
    "named": ("cat_{}.jpg", lambda seed: encoded(textured(scene(seed))), ""),
    "mask": ("{}.png", lambda seed: encoded(mask(scene(seed)), "PNG"), ""),
    "empty": ("empty{}.jpg", lambda seed: b"", "empty"),
    "clip": ("{}.mp4", lambda seed: b"film", "video"),
    "format": ("{}.ppm", lambda seed: encoded(scene(seed), "PPM"), "format"),
    "unknown": ("{}.bin", lambda seed: b"?", "not a JPEG"),
    "notes": ("notes{}.txt", lambda seed: b"a fine day", "no classes"),
    "clutter": ("._{}.jpg", lambda seed: b"?", None),
}
files = st.tuples(
    st.lists(st.sampled_from(FOLDERS), max_size=3), st.sampled_from([*KINDS, *["photo"] * 6]), st.integers(0, 5)
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(files, min_size=1, max_size=25), st.booleans())
def test_every_file_is_accounted_for_once_in_every_reading(tmp_path, described, zipped):
    root = Path(tempfile.mkdtemp(dir=tmp_path)) / "set"
    words = {}
    for folders, kind, seed in [([], "photo", 9), *described]:
        pattern, content, word = KINDS[kind]
        (file := root.joinpath(*folders, pattern.format(seed))).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content(seed))
        words[file.relative_to(root).as_posix()] = word
    root = Path(shutil.make_archive(root, "zip", root)) if zipped else root
    try:
        offers = open_dataset(root).offers
    except WhichReading as asking:
        offers = asking.offers
    for offer in offers:
        choosing.choose(root, offer.key)
        dataset = open_dataset(root)
        listed = [*dataset.examples["file"], *dataset.skipped["file"]]
        why = dataset.skipped.set_index("file")["reason"]
        for name, word in words.items():
            found = [one for one in listed if one == name or (one.endswith("/") and name.startswith(one))]
            assert len(found) == 1 if word is not None else name not in listed, (name, offer.key)
            assert (
                not word or found != [name] or word in why[name] or why[name].startswith(("Only the cut", "It is in"))
            ), name


def test_folders_that_cannot_be_opened_and_dead_links_are_listed(tmp_path, monkeypatch):
    if os.name != "posix":
        pytest.skip("needs symbolic links")
    write(tmp_path, "{c}/{n}.jpg")
    write(tmp_path, "F22/trip/{n}.jpg", 1, 50)
    (tmp_path / "Rafale").symlink_to(tmp_path / "unplugged")
    really_scan = os.scandir

    def scan(folder):
        if Path(folder).name in ("trip", "SR71"):
            raise PermissionError(13, "Permission denied")
        return really_scan(folder)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scan)
        why, notes = reasons(tmp_path), open_dataset(tmp_path).notes
    assert "Permission denied" in why.pop("F22/trip/") and "Permission denied" in why.pop("SR71/")
    assert list(why) == ["Rafale"] and "link to something that is not there" in why["Rafale"]
    assert not [note for note in notes if "There are no photos" in note]
    assert sizes(tmp_path) == {"F16": 4, "F22": 7, "SR71": 4}


def test_a_placeholder_of_an_unknown_kind_is_not_opened(tmp_path, monkeypatch):
    write(tmp_path, "{c}/{n}.jpg")
    with (tmp_path / "F16/holiday.film").open("wb") as file:
        file.truncate(10**6)
    (tmp_path / "F16/.far.jpg.icloud").write_bytes(b"plist")
    if (tmp_path / "F16/holiday.film").stat().st_blocks:
        pytest.skip("needs a disk with sparse files")
    monkeypatch.delattr(photos, "looks_like_photo")
    assert reasons(tmp_path) == {
        "F16/holiday.film": listing.IN_THE_CLOUD,
        "F16/far.jpg": "It is in iCloud. Download it first.",
    }


def test_a_folder_of_unreadable_formats_is_not_called_empty(tmp_path):
    write(tmp_path, "{c}/{n}.ppm")
    with pytest.raises(UserError, match="format that cannot be read"):
        open_dataset(tmp_path)


def zip_in(encoding, file, pattern, classes):
    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with zipfile.ZipFile(file, "w") as archive:
        for seed in range(6):
            archive.writestr(Member(pattern.format(c=classes[seed % len(classes)], n=seed)), encoded(scene(seed)))
    return file


@pytest.mark.parametrize(
    ("encoding", "classes"),
    [
        ("gbk", ("战斗机", "轰炸机")),
        ("cp866", ("Миг", "Су")),
        ("cp932", ("戦闘機", "ソ連機")),
        ("cp850", ("Étendard", "F16")),
    ],
)
def test_the_encoding_of_a_zips_names_is_never_guessed(tmp_path, encoding, classes):
    with pytest.raises(UserError, match=r"encoding that the zip does not state.*Unzip it"):
        open_dataset(zip_in(encoding, tmp_path / "classes.zip", "set/{c}/{n}.jpg", classes))
    only_the_files = zip_in(encoding, tmp_path / "files.zip", classes[0] + "/{c}/" + classes[1] + "{n}.jpg", CLASSES)
    assert sizes(only_the_files) == dict.fromkeys(CLASSES, 2)


def test_deflate64_is_named(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "large.zip", "w") as archive:
        archive.writestr("a/1.jpg", encoded(scene(1)))
        archive.infolist()[0].compress_type = listing.DEFLATE64
    with pytest.raises(UserError, match=r"Deflate64.*Unzip it"):
        open_dataset(file)
