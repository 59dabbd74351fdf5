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
from PIL import ExifTags, Image, ImageCms, ImageOps, ImageStat, UnidentifiedImageError

from . import pillow_settings
from .files import MAX_BYTES, File, FileError

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")  # and HEIF; MPO opens as JPEG
SUFFIXES = frozenset(".jpg .jpeg .jpe .jfif .mpo .png .webp .avif .heic .heif .hif .gif .bmp .tif .tiff".split())
RAW_SUFFIXES = frozenset(".cr2 .cr3 .crw .nef .nrw .arw .dng .raf .orf .rw2 .pef .srw".split())
MAX_PIXELS = 250_000_000
MAX_WHOLE_PIXELS = 110_000_000  # for what can only be decoded whole, at 4 to 8 bytes a pixel
MAX_PIXELS_OF = {"WEBP": 70_000_000, "AVIF": 70_000_000}  # their decoders take 12
MARGIN = 0.15  # of the box's longer side
HUGE_PIXELS = 25_000_000
STRIP_PIXELS = 2_000_000  # converted at once, so that a large photo is never in memory twice
LIGHT, DARK_GROUND = 200, (64, 64, 64)  # a subject that is lighter than this, on average, would vanish on white
SEEN_ALPHA = 32  # fainter pixels are no part of the subject
WORKING_SIDE = 448  # twice what the networks see, so that a reduced decode loses nothing that they could use

Box = tuple[int, int, int, int]  # xmin, ymin, xmax, ymax, in upright pixels at full resolution

RAW = "This is a camera RAW file. Export it as JPEG from your photo program."
TOO_MANY_PIXELS = f"It has over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
TOO_MANY_TO_READ_WHOLE = (
    "It has over {limit} megapixels, the limit for {kind} files. "
    f"Save a smaller copy, or an ordinary JPEG, which may have {MAX_PIXELS // 10**6}."
)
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
    with suppress(OSError, ValueError, AssertionError), pillow_settings.lenient(MAX_PIXELS):  # or its file was closed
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
    if (
        side
        and (kind := _decoded_whole(image))
        and width * height > (limit := MAX_PIXELS_OF.get(kind, MAX_WHOLE_PIXELS))
    ):
        raise FileError(TOO_MANY_TO_READ_WHOLE.format(kind=kind, limit=limit // 10**6))
    if side and box:
        side = side * min(width, height) // max(min(box[2] - box[0], box[3] - box[1]), 1) or side
    if side:
        if width * height > MAX_WHOLE_PIXELS:  # at half size at most, however small the box
            side = min(side, min(width, height) // 2)
        image.draft(None, (side, side))
    turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8) and image.format != "TIFF"
    with _one_huge_photo_at_a_time if math.prod(image.size) > HUGE_PIXELS else nullcontext():
        image.load()
        shot, profile = _shot(image.getexif()), image.info.get("icc_profile")
        small = _reduced(image, max(min(image.size) // side, 1) if side else 1)
        small.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
        ImageOps.exif_transpose(small, in_place=True)
        return Photo(_srgb(_opaque(small), profile), (height, width) if turned else (width, height), *shot)


def _decoded_whole(image: Image.Image) -> str:
    """The name of its format, unless that can be decoded at a reduced size."""
    if image.format in ("JPEG", "MPO"):
        return "progressive JPEG" if image.info.get("progressive") else ""  # its every coefficient is held to the end
    return image.format or ""


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """In 8-bit RGB, RGBA or CMYK."""
    mode = "RGBA" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else "RGB"
    if image.mode == mode != "RGBA":
        return image.reduce(factor) if factor > 1 else image
    rows = factor * max(STRIP_PIXELS // (image.width * factor), 1)
    strips = [(0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)]
    white = _white(image, strips)
    small = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for strip in strips:
        small.paste(_eight_bit(image.crop(strip), white).convert(mode).reduce(factor), (0, strip[1] // factor))
    return small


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


def _white(image: Image.Image, strips: list[Box]) -> int | None:
    """The level that stands for white, in a photo of more than 8 bits."""
    if not image.mode.startswith(("I", "F")):
        return None
    if image.mode.startswith("I;16"):
        return 65535
    highest = max(np.nan_to_num(np.asarray(image.crop(strip))).max() for strip in strips)
    return next((white for white in (1, 255, 65535) if highest <= white), 2**31)


def _eight_bit(image: Image.Image, white: int | None) -> Image.Image:
    if not white:
        return image
    levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    return Image.fromarray((levels * (255 / white)).round().clip(0, 255).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    """The script in `exchange.usage` chooses the ground in the same way."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    is_light = ImageStat.Stat(image.convert("L"), alpha.point(lambda level: level > SEEN_ALPHA)).mean[0] > LIGHT
    ground = Image.new("RGB", image.size, DARK_GROUND if is_light else "white")
    ground.paste(image, mask=alpha)
    return ground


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
