"""Why a file that is no photo is not used."""

import re
from contextlib import suppress

from ... import words
from ...media import photos
from ...media.files import ZIP_SUFFIXES, File, FileError
from .index import PhotoIndex, is_photo_name, stem

CLIPS = frozenset(".mp4 .mov .avi .mkv .m4v .mts .m2ts .webm .wmv .mpg .mpeg .3gp .lrv".split())
PICTURES = frozenset(".ppm .pgm .pbm .pnm .jp2 .j2k .jxl .tga .psd .xcf .svg .eps .ico .exr .hdr .dcm .pcx".split())
SIDECARS = frozenset(".xmp .aae .thm .pp3 .dop".split())
TEXTS = frozenset(".txt .csv .tsv .xlsx .xml .json .jsonl .mat .parquet .yaml .yml".split())
ARCHIVES = frozenset((*ZIP_SUFFIXES, ".rar", ".7z", ".tar", ".gz", ".tgz"))
ABOUT_THE_SET = re.compile(r"readme|licen[cs]e|copying", re.IGNORECASE)
UNREAD = "It gives no classes for these photos in any form that can be read."
LABEL_WORDS = re.compile(r"label|annot|split|train|test|valid|categor", re.IGNORECASE)
OPENED, FIRST_BYTES = 20, 20_000


def about_unread(files: list[File], index: PhotoIndex) -> list[str]:
    """A note on those that look like label files, by their own names or because they name photos."""

    def names_photos(file: File) -> bool:
        with suppress(FileError), file.open() as stream:
            names = re.findall(r"[^\s\"'<>,;|/\\]+", stream.read(FIRST_BYTES).decode(errors="replace"))
            return any(is_photo_name(name) and index.knows(name) for name in names)
        return False

    # One such as IMG_1.jpg.json is a photo program's note.
    own = [file for file in files if not any(is_photo_name(f".{part}") for part in file.name.split(".")[1:])]
    likely = [f.name for n, f in enumerate(own) if LABEL_WORDS.search(stem(f.name)) or (n < OPENED and names_photos(f))]
    advice = "If that holds classes or a split, save them as a table with the columns file, label and split."
    return [f"Nothing is taken from {words.listed(likely, 4)}. {advice}"] * bool(likely)


def is_about_the_set(file: File) -> bool:
    """These count as clutter."""
    return bool(ABOUT_THE_SET.match(stem(file.name))) and file.suffix in ("", ".txt", ".md", ".rst", ".html")


def why_unused(file: File) -> str:
    if file.suffix in photos.RAW_SUFFIXES:
        return "It is a camera RAW file, and the photo of the same name is used."
    for suffixes, reason in (
        (CLIPS, "It is a video. Save frames of it as photos."),
        (PICTURES, "It is a picture in a format that cannot be read. Save it as JPEG or PNG."),
        (SIDECARS, "It holds a photo program's notes on a photo."),
        (TEXTS, UNREAD),
        (ARCHIVES, "It is an archive. Unpack it, or if it is a zip of the photos, choose it."),
    ):
        if file.suffix in suffixes:
            return reason
    return "It is not a JPEG, PNG, WebP, AVIF, HEIC, GIF, BMP or TIFF photo."
