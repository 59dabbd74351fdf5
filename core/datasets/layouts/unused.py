"""Why a file that is no photo is not used."""

import re

from ...media import photos
from ...media.files import ZIP_SUFFIXES, File
from .index import stem

CLIPS = frozenset(".mp4 .mov .avi .mkv .m4v .mts .m2ts .webm .wmv .mpg .mpeg .3gp .lrv".split())
PICTURES = frozenset(".ppm .pgm .pbm .pnm .jp2 .j2k .jxl .tga .psd .xcf .svg .eps .ico .exr .hdr .dcm .pcx".split())
SIDECARS = frozenset(".xmp .aae .thm .pp3 .dop".split())
TEXTS = frozenset(".txt .csv .tsv .xlsx .xml .json .yaml .yml".split())
ARCHIVES = frozenset((*ZIP_SUFFIXES, ".rar", ".7z", ".tar", ".gz", ".tgz"))
ABOUT_THE_SET = re.compile(r"readme|licen[cs]e|copying", re.IGNORECASE)


def is_about_the_set(file: File) -> bool:
    """These count as clutter."""
    return bool(ABOUT_THE_SET.match(stem(file.name))) and file.suffix not in PICTURES | CLIPS


def why_unused(file: File) -> str:
    if file.suffix in photos.RAW_SUFFIXES:
        return "It is a camera RAW file, and the photo of the same name is used."
    for suffixes, reason in (
        (CLIPS, "It is a video. Save frames of it as photos."),
        (PICTURES, "It is a picture in a format that cannot be read. Save it as JPEG or PNG."),
        (SIDECARS, "It holds a photo program's notes on a photo."),
        (TEXTS, "It gives no classes for these photos in any form that can be read."),
        (ARCHIVES, "It is an archive. Unpack it, or if it is a zip of the photos, choose it."),
    ):
        if file.suffix in suffixes:
            return reason
    return "It is not a JPEG, PNG, WebP, AVIF, HEIC, GIF, BMP or TIFF photo."
