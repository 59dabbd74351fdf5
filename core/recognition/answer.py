"""What a model says about one photo."""

import json
import math
from dataclasses import asdict, dataclass, replace
from typing import Literal

import numpy as np
from PIL import Image

from core import photos
from core.files import File
from core.models.head import softmax
from core.models.model import Model
from core.photos import Box
from core.recognition import finder
from core.recognition.features import describe

Verdict = Literal["sure", "unsure", "unfamiliar"]
TOP = 5
THUMBNAIL_SIDE = 96
MAX_AIRCRAFT = 30
FILLS_THE_PHOTO = 0.3  # share of the area, from which a lone aircraft gains nothing by being cut out


@dataclass(frozen=True)
class Guess:
    top: list[tuple[str, float]]  # the likeliest classes, each with its confidence
    verdict: Verdict

    @property
    def predicted(self) -> str:
        return self.top[0][0]

    @property
    def confidence(self) -> float:
        return self.top[0][1]


@dataclass(frozen=True)
class Aircraft:
    box: Box
    guess: Guess


@dataclass(frozen=True)
class Answer:
    guess: Guess | None  # of the main aircraft, or else the whole photo; None if the file could not be read
    error: str = ""
    thumbnail: str = ""  # a data URL
    digest: str = ""
    aircraft: tuple[Aircraft, ...] = ()  # the main one first
    provisional: bool = False  # the search for aircraft is still to come
    is_whole: bool = True  # the guess is from the whole photo, not from a box
    camera: str = ""
    taken: float | None = None

    def packed(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def unpacked(cls, value: bytes) -> "Answer":
        def guess(stored: dict) -> Guess:
            return Guess([(name, share) for name, share in stored["top"]], stored["verdict"])

        stored = json.loads(value)
        aircraft = tuple(Aircraft(tuple(one["box"]), guess(one["guess"])) for one in stored["aircraft"])
        return cls(**stored | {"guess": guess(stored["guess"]), "aircraft": aircraft})


def judge(model: Model, features: np.ndarray) -> Guess:
    logits, limits = model.head.logits(features), model.card.limits
    shares = softmax(logits)
    verdict: Verdict = "sure" if shares.max() >= limits.confidence and logits.max() >= limits.evidence else "unsure"
    if model.memory.familiarity(features) < limits.familiar:
        # Softmax must hand its 100% to somebody. Here the winner is worth no more than a blind guess.
        verdict, shares = "unfamiliar", shares / shares.max() / max(len(shares), 3)
    return Guess([(model.card.classes[i], float(shares[i])) for i in np.argsort(-shares)[:TOP]], verdict)


def guess_image(model: Model, image: Image.Image) -> Guess:
    return judge(model, describe(image, model.extractors))


def answer_whole(model: Model, file: File) -> Answer:
    file = file.loaded()
    photo = photos.decode(file)
    guess, thumbnail = guess_image(model, photo.image), photos.data_url(photo.image, THUMBNAIL_SIDE)
    return Answer(guess, thumbnail=thumbnail, digest=file.digest(), camera=photo.camera, taken=photo.taken)


def answer_each_aircraft(model: Model, file: File, whole: Answer) -> Answer:
    """Add to the `whole` photo's answer one for each aircraft in it. With none found, that answer stands."""
    file, whole = file.loaded(), replace(whole, provisional=False)
    assert whole.guess
    photo = photos.decode(file, finder.FINDING_SIDE)
    boxes = finder.find_aircraft(photo)[:MAX_AIRCRAFT]
    if not boxes:
        return whole
    left, top, right, bottom = boxes[0]
    if len(boxes) == 1 and (right - left) * (bottom - top) > FILLS_THE_PHOTO * math.prod(photo.size):
        return replace(whole, aircraft=(Aircraft(boxes[0], whole.guess),))
    if photo.image.size != photo.size:  # far aircraft need every pixel that the file has
        photo = photos.decode(file, photos.WORKING_SIDE, boxes[-1])
    aircraft = tuple(Aircraft(box, guess_image(model, photos.crop(photo, box))) for box in boxes)
    return replace(whole, guess=aircraft[0].guess, aircraft=aircraft, is_whole=False)
