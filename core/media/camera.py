"""Frames from the browser's camera, as photos."""

import base64
import io
from datetime import datetime

from PIL import ExifTags, Image

from . import photos
from .files import File


def frame(encoded: str) -> File:
    """Stamped like any camera's photo, so that the frames of one recording are known for a burst."""
    now, exif, buffer = datetime.now(), Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Model] = "Planespotter camera"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{now:%Y:%m:%d %H:%M:%S}"
    photos.decode(File("frame", base64.b64decode(encoded))).image.save(buffer, "JPEG", quality=90, exif=exif)
    return File(f"Camera {now:%Y-%m-%d %H.%M.%S}.jpg", buffer.getvalue())
