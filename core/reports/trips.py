"""What trips a model up: its test photos again, under each hard condition."""

from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from PIL import Image

from core import photos, words, workspace
from core.errors import UserError
from core.files import File, FileError
from core.models import library
from core.models.card import Card
from core.models.model import Model
from core.parallel import in_order
from core.photos import Box
from core.progress import OnProgress
from core.recognition import readiness
from core.recognition.features import describe, example_image
from core.reports.conditions import CONDITIONS, Condition
from core.reports.results import Score, results
from core.training.estimate import pace

FILE = "conditions-1.json"  # in the model's folder; the number changes when the conditions do
SAMPLE = 100
CHANCE = 0.05
PICTURE_SIDE = 400
UNCHANGED = Condition("unchanged", "Unchanged", "", lambda image: image)


@dataclass(frozen=True)
class Trip:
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

    def answers(example: tuple[int, File, str, Box | None]) -> list[int]:
        try:
            image = _image(*example[1:])
        except FileError:
            return []
        logits = (model.head.logits(describe(one.apply(image), model.extractors)) for one in conditions)
        return [example[0], *(int(row.argmax()) for row in logits)]

    found: list[list[int]] = []
    total = min(SAMPLE, len(tested))
    on_progress("Testing in hard conditions", 0, total)
    sample = tested.sample(frac=1, random_state=0)[["source", "digest", "box"]].itertuples()
    with closing(in_order(answers, sample)) as stream:
        for row in islice(filter(None, stream), total):
            found.append(row)
            on_progress("Testing in hard conditions", len(found), total)
    if not found:
        raise UserError("Its test photos are not where they were. Connect their drive, or train it again.")
    columns = zip(["rows", *(one.key for one in conditions)], zip(*found, strict=True), strict=True)
    workspace.write_json(library.folder(model.card.id) / FILE, dict(columns))


def trips(card: Card) -> list[Trip]:
    """The unchanged photos, then the worst condition first. Empty until it has been measured."""
    try:
        stored = workspace.read_json(library.folder(card.id) / FILE)
    except (OSError, ValueError):
        return []
    sample = results(card).photos.loc[stored["rows"]]
    truth = sample["truth"].to_numpy()
    before = stored[UNCHANGED.key] == truth

    def trip(condition: Condition) -> Trip:
        said = np.array(stored[condition.key])
        right = said == truth
        lost, gained = before & ~right, ~before & right
        # The example is one that this condition spoiled, if there is any, and else one that it got right.
        shown = int(np.argmax(2.0 * lost + right + sample["confidence"].to_numpy() / 2))
        picture = ""
        with suppress(FileError):
            picture = _picture(condition, *sample.iloc[shown][["source", "digest", "box"]])
        score, drop = Score(int(right.sum()), len(right)), float(before.mean() - right.mean())
        is_clear = sign_test(int(lost.sum()), int(gained.sum())) < CHANCE and drop > 0
        return Trip(condition, score, drop, is_clear, picture, card.classes[truth[shown]], card.classes[said[shown]])

    return [trip(UNCHANGED), *sorted(in_order(trip, CONDITIONS), key=lambda one: -one.drop)]


def summary(found: list[Trip]) -> str:
    if clear := [trip.condition.title.lower() for trip in found if trip.is_clear]:
        return f"What trips it up, worst first: {words.listed(clear, len(clear))}."
    return f"Nothing here clearly trips it up, going by {words.count(found[0].score.photos, 'test photo')}."


def sign_test(one_way: int, other_way: int) -> float:
    """How often chance would split the changed answers at least this unevenly (McNemar's exact test)."""
    from scipy.special import bdtr

    return float(min(1, 2 * bdtr(min(one_way, other_way), one_way + other_way, 0.5)))


def _image(source: File, digest: str, box: Box | None) -> Image.Image:
    image = example_image(source, digest, box)
    image.thumbnail((photos.WORKING_SIDE, photos.WORKING_SIDE))
    return image


@lru_cache(maxsize=32)
def _picture(condition: Condition, source: File, digest: str, box: Box | None) -> str:
    return photos.data_url(condition.apply(_image(source, digest, box)), PICTURE_SIDE)
