"""The one decoder: any photo as people really have it, to upright sRGB. Training, answers and thumbnails all use it."""

import base64
import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from . import pillow_settings
from .files import MAX_BYTES, File, FileError

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")  # and HEIF; MPO opens as JPEG
SUFFIXES = frozenset(".jpg .jpeg .jpe .jfif .mpo .png .webp .avif .heic .heif .hif .gif .bmp .tif .tiff".split())
RAW_SUFFIXES = frozenset(".cr2 .cr3 .crw .nef .nrw .arw .dng .raf .orf .rw2 .pef .srw".split())
MAX_PIXELS = 250_000_000
MARGIN = 0.15  # of the box's longer side
HUGE_PIXELS = 50_000_000
WORKING_SIDE = 448  # twice what the networks see, so that a reduced decode loses nothing that they could use

Box = tuple[int, int, int, int]  # xmin, ymin, xmax, ymax, in upright pixels at full resolution

RAW = "This is a camera RAW file. Export it as JPEG from your photo program."
TOO_MANY_PIXELS = f"It has over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
DAMAGED = "The file is damaged or cut off. Copy or download it again."

_one_huge_photo_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Photo:
    image: Image.Image  # upright sRGB, perhaps reduced
    size: tuple[int, int]  # upright width and height at full resolution
    camera: str
    taken: float | None  # seconds, by the camera's clock


def decode(file: File, side: int | None = WORKING_SIDE, box: Box | None = None) -> Photo:
    """Read a photo's first frame, reduced as far as leaves it, or the `box` in it, `side` pixels each way."""
    if file.suffix in RAW_SUFFIXES:
        raise FileError(RAW)
    with _opened(file) as image:
        return _decode(image, side, box)


def pixel_count(file: File) -> int:
    """By its header alone."""
    with _opened(file) as image:
        return math.prod(image.size)


def as_file(image: Image.Image, name: str) -> File:
    """A picture that is already open, as a file in memory that decodes to the same."""
    buffer = io.BytesIO()
    with suppress(OSError), pillow_settings.lenient(MAX_PIXELS):
        upright = _decode(image.copy(), None, None).image
        upright.save(buffer, "BMP" if 4 * math.prod(upright.size) < MAX_BYTES else "JPEG", quality=95)
    return File(name, buffer.getvalue() or b"damaged")


def cut_out(file: File, box: Box | None, side: int = WORKING_SIDE) -> Image.Image:
    """The part of a photo inside `box` (None: all of it)."""
    photo = decode(file, side, box)
    return photo.image if box is None else crop(photo, box)


def with_margin(box: Box, size: tuple[int, int]) -> Box:
    """The part of the photo to name an aircraft from.

    A tight box tends to cut off a wingtip. The margin is the same all round, so a slim box is squashed less.
    """
    xmin, ymin, xmax, ymax = box
    margin = round(MARGIN * max(xmax - xmin, ymax - ymin))
    return max(xmin - margin, 0), max(ymin - margin, 0), min(xmax + margin, size[0]), min(ymax + margin, size[1])


def crop(photo: Photo, box: Box) -> Image.Image:
    """The box with its margin."""
    scale = photo.image.width / photo.size[0]
    left, top, right, bottom = (round(edge * scale) for edge in with_margin(box, photo.size))
    with pillow_settings.lenient(MAX_PIXELS):
        return photo.image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def looks_like_photo(file: File) -> bool:
    """Whether a file with an unusual name starts like a photo."""
    try:
        with _opened(file):
            return True
    except FileError as error:
        return isinstance(error.__cause__, Image.DecompressionBombError)


def squash(image: Image.Image, side: int) -> np.ndarray:
    """What a network sees: the whole picture as a square of 0-255 RGB."""
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC))


def jpeg(image: Image.Image, side: int) -> bytes:
    """The picture for the screen, no larger than `side` either way."""
    small = image.copy()
    small.thumbnail((side, side))
    buffer = io.BytesIO()
    small.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def data_url(image: Image.Image, side: int) -> str:
    return jpeg_url(jpeg(image, side))


def jpeg_url(content: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(content).decode()


@contextmanager
def _opened(file: File) -> Iterator[Image.Image]:
    """Whatever goes wrong inside is a FileError."""
    with file.open() as stream, pillow_settings.lenient(MAX_PIXELS):
        try:
            yield _identified(stream)
        except FileError:
            raise
        except Image.DecompressionBombError as error:
            raise FileError(TOO_MANY_PIXELS) from error
        except UnidentifiedImageError as error:
            raise FileError(_what_it_is_instead(stream)) from error
        except Exception as error:  # each codec fails in its own way on damaged data
            raise FileError(DAMAGED) from error


def _identified(stream: BinaryIO) -> Image.Image:
    """HEIF is opened directly, because registering it with Pillow would change what the whole program can open."""
    try:
        return Image.open(stream, formats=FORMATS)
    except UnidentifiedImageError:
        stream.seek(0)
        if not pillow_heif.is_supported(stream):
            raise
    image = pillow_heif.HeifImageFile(stream)
    image.info.pop("thumbnails", None)  # or a reduced decode would take one, which an editor may have left stale
    return image


def _decode(image: Image.Image, side: int | None, box: Box | None) -> Photo:
    width, height = image.size
    if width * height > MAX_PIXELS:
        raise FileError(TOO_MANY_PIXELS)
    if _is_raw(image):
        raise FileError(RAW)
    if side and box:
        side = side * min(width, height) // max(min(box[2] - box[0], box[3] - box[1]), 1) or side
    if side:
        image.draft(None, (side, side))
    turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8) and image.format != "TIFF"
    with _one_huge_photo_at_a_time if math.prod(image.size) > HUGE_PIXELS else nullcontext():
        image.load()
        shot, profile = _shot(image.getexif()), image.info.get("icc_profile")
        ImageOps.exif_transpose(image, in_place=True)
        image = _opaque(_eight_bit(image))
        if side and min(image.size) >= 2 * side:
            image = image.reduce(min(image.size) // side)
        return Photo(_srgb(image, profile), (height, width) if turned else (width, height), *shot)


def _shot(exif: Image.Exif) -> tuple[str, float | None]:
    with suppress(Exception):  # EXIF is often missing or nonsense, and the photo is still good
        details = exif.get_ifd(ExifTags.IFD.Exif)
        taken = datetime.strptime(details[ExifTags.Base.DateTimeOriginal].strip("\0 "), "%Y:%m:%d %H:%M:%S")
        camera = f"{exif.get(ExifTags.Base.Model, '')} {details.get(ExifTags.Base.BodySerialNumber, '')}"
        return camera, (taken - datetime(1970, 1, 1)).total_seconds()
    return "", None


def _is_raw(image: Image.Image) -> bool:
    """Most RAW files are TIFF inside, and would open as their tiny thumbnail."""
    if image.format != "TIFF":
        return False
    tags = image.getexif()
    is_preview = tags.get(ExifTags.Base.NewSubfileType) == 1 and ExifTags.Base.SubIFDs in tags
    return is_preview or ExifTags.Base.DNGVersion in tags


def _eight_bit(image: Image.Image) -> Image.Image:
    if not image.mode.startswith(("I", "F")):
        return image
    levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    white = 65535 if image.mode.startswith("I;16") else next((w for w in (1, 255, 65535) if levels.max() <= w), 2**31)
    return Image.fromarray((levels * (255 / white)).round().clip(0, 255).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if "sRGB" not in ImageCms.getProfileDescription(source):
                image = (
                    ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
                )
        except (OSError, ImageCms.PyCMSError):
            pass  # viewers also ignore a profile that is broken or made for other channels
    rgb = image.convert("RGB")
    rgb.info = {}
    return rgb


def _what_it_is_instead(stream: BinaryIO) -> str:
    stream.seek(0)
    start = stream.read(256).lower()
    if b"<html" in start or b"<!doctype html" in start:
        return "This is a web page saved under a photo's name. Open it in a browser and save the picture itself."
    if start[4:12] == b"ftypcrx ":
        return RAW
    return "The file is damaged, or is not a JPEG, PNG, WebP, AVIF, HEIC, GIF, BMP or TIFF photo."
