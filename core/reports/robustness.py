"""Robustness, or "What trips it up": a model's test photos again, under each hard condition."""

from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
import pandas as pd
from PIL import Image

from .. import words
from ..background.threads import in_order
from ..embeddings.embedding import embed_image
from ..embeddings.example import Example, examples_in
from ..errors import UserError
from ..media import photos
from ..media.files import FileError
from ..models import library
from ..models.card import Card
from ..models.model import Model
from ..networks import readiness
from ..progress import OnProgress
from ..storage import documents
from ..training.estimate import pace
from .conditions import CONDITIONS, Condition
from .results import Score, results

FILE = "conditions-1.json"  # in the model's folder; the number changes when the conditions do
SAMPLE = 100
CHANCE = 0.05
PICTURE_SIDE = 400
MOVED = "Its test photos are not where they were. Connect their drive, or train it again."
NOT_SENT = "Its test photos did not come with it. Ask for a file that includes its photos, and import that."
UNCHANGED = Condition("unchanged", "Unchanged", "", lambda image: image)


@dataclass(frozen=True)
class Outcome:
    condition: Condition
    score: Score
    drop: float  # from the score on the same photos unchanged
    is_clear: bool  # unlikely to be chance
    picture: str  # a data URL, or "" if the photo has moved
    truth: str
    said: str


def seconds_needed(card: Card) -> float:
    assert card.training
    per_photo = sum(extractor.seconds_per_photo for extractor in library.load(card.id).extractors)
    return min(SAMPLE, card.training.tested) * (len(CONDITIONS) + 1) * per_photo * pace(card.training.settings.recipe)


def measure(model: Model, on_progress: OnProgress) -> None:
    """The answers are kept with the model."""
    readiness.make_ready(model.extractors, on_progress)
    tested, conditions = results(model.card).photos, (UNCHANGED, *CONDITIONS)

    def answers(row: int, example: Example) -> list[int]:
        try:
            image = _image(example)
        except FileError:
            return []
        logits = (model.logits(embed_image(one.apply(image), model.extractors)) for one in conditions)
        return [row, *(int(scores.argmax()) for scores in logits)]

    found: list[list[int]] = []
    total = min(SAMPLE, len(tested))
    on_progress("Testing in hard conditions", 0, total)
    sample = _in_turn(tested)
    with closing(in_order(lambda pair: answers(*pair), zip(sample.index, examples_in(sample), strict=True))) as stream:
        for row in islice(filter(None, stream), total):
            found.append(row)
            on_progress("Testing in hard conditions", len(found), total)
    if not found:
        raise UserError(NOT_SENT if model.card.imported else MOVED)
    columns = zip(["rows", *(one.key for one in conditions)], zip(*found, strict=True), strict=True)
    documents.write(library.folder(model.card.id) / FILE, dict(columns))


def outcomes(card: Card) -> list[Outcome]:
    """The unchanged photos, then the worst condition first. Empty until it has been measured."""
    if not (stored := _stored(card)):
        return []
    sample = results(card).photos.loc[stored["rows"]]
    truth, examples = sample["truth"].to_numpy(), examples_in(sample)
    before = stored[UNCHANGED.key] == truth

    def outcome(condition: Condition) -> Outcome:
        said = np.array(stored[condition.key])
        right = said == truth
        lost, gained = before & ~right, ~before & right
        # The example is one that this condition spoiled, if there is any, and else one that it got right.
        shown = int(np.argmax(2.0 * lost + right + sample["confidence"].to_numpy() / 2))
        picture = ""
        with suppress(FileError):
            picture = _picture(condition, examples[shown])
        score, drop = Score(int(right.sum()), len(right)), float(before.mean() - right.mean())
        is_clear = sign_test(int(lost.sum()), int(gained.sum())) < CHANCE and drop > 0
        return Outcome(condition, score, drop, is_clear, picture, card.classes[truth[shown]], card.classes[said[shown]])

    return [outcome(UNCHANGED), *sorted(in_order(outcome, CONDITIONS), key=lambda one: -one.drop)]


def summary(found: list[Outcome]) -> str:
    if clear := [one.condition.title.lower() for one in found if one.is_clear]:
        return f"What trips it up, worst first: {words.listed(clear, len(clear))}."
    return f"Nothing here clearly trips it up, going by {words.count(found[0].score.photos, 'test photo')}."


def photos_left_out(card: Card) -> str:
    """Which photos the measurement had to pass over, in a sentence, or else nothing."""
    if not (rows := _stored(card).get("rows")):
        return ""
    tried = _in_turn(results(card).photos)
    if len(rows) == SAMPLE:  # it had enough, and went no further
        tried = tried.loc[: rows[-1]]
    if not (names := tried.drop(rows)["file"].tolist()):
        return ""
    return (
        f"This leaves out {words.count(len(names), 'test photo')} that had moved or changed: {words.listed(names, 4)}. "
        "Connect their drive or put them back, and test again."
    )


def sign_test(one_way: int, other_way: int) -> float:
    """How often chance would split the changed answers at least this unevenly (McNemar's exact test)."""
    from scipy.special import bdtr

    return float(min(1, 2 * bdtr(min(one_way, other_way), one_way + other_way, 0.5)))


def _in_turn(tested: pd.DataFrame) -> pd.DataFrame:
    return tested.sample(frac=1, random_state=0)


def _stored(card: Card) -> dict[str, list[int]]:
    try:
        return dict(documents.read(library.folder(card.id) / FILE, dict[str, list[int]]))
    except (OSError, ValueError):
        return {}


def _image(example: Example) -> Image.Image:
    image = example.image()
    image.thumbnail((photos.WORKING_SIDE, photos.WORKING_SIDE))
    return image


@lru_cache(maxsize=32)
def _picture(condition: Condition, example: Example) -> str:
    return photos.data_url(condition.apply(_image(example)), PICTURE_SIDE)
