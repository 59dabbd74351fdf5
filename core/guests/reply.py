"""What a guest gets back for a photo. It is made in memory, and nothing of it reaches the disk."""

import io
import threading
from dataclasses import dataclass

from ..media import photos
from ..media.files import File, FileError
from ..models.card import Card
from ..models.model import Model
from ..recognition import overlay
from ..recognition.answer import Answer, answer_photo

MAX_PIXELS = 52_000_000  # a phone's "50 megapixels"
LONGEST_SIDE = 2400
_one_decode_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Reply:
    card: Card
    answer: Answer
    marked: bytes = b""  # a JPEG with the boxes on it
    small: bytes = b""  # a JPEG for the lessons


def reply_to(file: File, model: Model, find: bool) -> Reply:
    try:
        file = _reduced(file)
    except FileError as problem:
        return Reply(model.card, Answer(None, str(problem)))
    answer = answer_photo(model, file, find)
    photo = photos.decode(file, None)
    marked, small = overlay.with_boxes(photo, answer.aircraft, 0), photos.jpeg(photo.image, photos.WORKING_SIDE)
    return Reply(model.card, answer, marked, small)


def _reduced(file: File) -> File:
    """A small file can hold a vast picture, so it is decoded once, alone, to a size that costs little after that."""
    if photos.pixel_count(file) > MAX_PIXELS:
        raise FileError(f"It has over {MAX_PIXELS // 10**6} megapixels. Send a smaller copy.")
    with _one_decode_at_a_time:
        image = photos.decode(file, LONGEST_SIDE // 2).image
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    lossless = io.BytesIO()
    image.save(lossless, "BMP")
    return File("photo.bmp", lossless.getvalue())
