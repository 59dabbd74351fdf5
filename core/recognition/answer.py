"""What a model says about one photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np
from PIL import Image

from ..embeddings.embedding import Embedding, embed_image
from ..media.files import File
from ..media.photos import Box
from ..models.head import softmax
from ..models.model import Model
from .observation import Observation, open_observer

TOP = 5


class Verdict(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    UNFAMILIAR = "unfamiliar"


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
    learned: bool = False  # the model learned from this photo or a copy; only an Identification looks into that


def judge(model: Model, embeddings: Sequence[Embedding]) -> list[Guess]:
    guesses, limits = [], model.card.limits
    for embedding, familiarity in zip(embeddings, model.familiarity(embeddings), strict=True):
        shares = softmax(logits := model.logits(embedding))
        is_sure = shares.max() >= limits.confidence and logits.max() >= limits.evidence
        verdict = Verdict.SURE if is_sure else Verdict.UNSURE
        if familiarity < limits.familiar:
            # Softmax must hand its 100% to somebody. Here the winner is worth no more than a blind guess.
            verdict, shares = Verdict.UNFAMILIAR, shares / shares.max() / max(len(shares), 3)
        guesses.append(Guess([(model.card.classes[i], float(shares[i])) for i in np.argsort(-shares)[:TOP]], verdict))
    return guesses


def answers_to(model: Model, observations: Sequence[Observation], find: bool) -> list[Answer]:
    """Cheap, so answers are never cached. With no aircraft found, the whole photo's answer stands."""
    guesses = iter(judge(model, [embedding for seen in observations for embedding in seen.crops or [seen.whole]]))
    answers = []
    for seen in observations:
        named, preview = list(islice(guesses, len(seen.crops) or 1)), seen.preview
        answers.append(
            Answer(
                named[0],
                thumbnail=preview.thumbnail,
                digest=preview.digest,
                aircraft=tuple(map(Aircraft, seen.boxes or (), named)),
                provisional=find and seen.boxes is None,
                is_whole=not seen.crops,
                camera=preview.camera,
                taken=preview.taken,
            )
        )
    return answers


def answer_photo(model: Model, file: File, find: bool = False) -> Answer:
    """For one photo that comes alone, such as a camera frame. No picture of it is cached."""
    with open_observer(model.extractors) as observer:
        return answers_to(model, [observer.observe(file, find)], find)[0]


def guess_image(model: Model, image: Image.Image) -> Guess:
    return judge(model, [embed_image(image, model.extractors)])[0]
