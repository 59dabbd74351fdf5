"""What a guest gets back for a photo. It is made in memory, and touches no store or cache."""

import io
import math
import threading
from contextlib import suppress
from dataclasses import dataclass

from PIL import Image

from core import photos
from core.files import File, FileError
from core.models.card import Card
from core.models.model import Model
from core.recognition import markup
from core.recognition.answer import Answer, answer_each_aircraft, answer_whole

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
    answer = answer_whole(model, file)
    if find:
        answer = answer_each_aircraft(model, file, answer)
    photo = photos.decode(file, None)
    marked, small = markup.with_boxes(photo, answer.aircraft, 0), photos.jpeg(photo.image, photos.WORKING_SIDE)
    return Reply(model.card, answer, marked, small)


def _reduced(file: File) -> File:
    """A small file can hold a vast picture, so it is decoded once, alone, to a size that costs little after that."""
    if _pixels(file) > MAX_PIXELS:
        raise FileError(f"It has over {MAX_PIXELS // 10**6} megapixels. Send a smaller copy.")
    with _one_decode_at_a_time:
        image = photos.decode(file, LONGEST_SIDE // 2).image
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    lossless = io.BytesIO()
    image.save(lossless, "BMP")
    return File("photo.bmp", lossless.getvalue())


def _pixels(file: File) -> int:
    """By its header. What is wrong with a file that has none is for the decoder to say."""
    with suppress(Exception), file.open() as stream, Image.open(stream, formats=photos.FORMATS) as image:
        return math.prod(image.size)
    return 0
