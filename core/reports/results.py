"""How a saved model did on its test photos."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from ..datasets.layouts import TEST, TRAIN
from ..models import library
from ..models.card import Card

Z = 1.959964  # standard errors, for 95%
BANDS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)  # of confidence


@dataclass(frozen=True)
class Score:
    right: int
    photos: int

    @property
    def share(self) -> float:
        return self.right / self.photos if self.photos else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest at 10 right out of 10."""
        n = self.photos + Z**2
        half = Z / n * (self.right * (1 - self.share) + Z**2 / 4) ** 0.5
        middle = (self.right + Z**2 / 2) / n
        return max(0.0, middle - half), min(1.0, middle + half)

    @property
    def margin_sentence(self) -> str:
        low, high = self.interval
        return (
            f"The margin of error is about {50 * (high - low):.1f} points: on more photos like these, expect it to be "
            f"right {low:.1%} to {high:.1%} of the time."
        )

    def __str__(self) -> str:
        return f"{self.right:,} of {self.photos:,}"


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    score: Score
    confidence: float  # on average


@dataclass(frozen=True)
class Pair:
    """Two classes, the first being the one more often taken for the other."""

    first: int
    second: int
    forth: int
    back: int


@dataclass(frozen=True, eq=False)
class Results:
    card: Card
    photos: pd.DataFrame  # the tested examples, with truth and predicted (class numbers), confidence and correct
    taught: np.ndarray  # training photos in each class

    @property
    def score(self) -> Score:
        return Score(int(self.photos["correct"].sum()), len(self.photos))

    @cached_property
    def confusion(self) -> np.ndarray:
        """A row for each true class, and a column for each answer."""
        size = len(self.card.classes)
        cells = self.photos["truth"].to_numpy() * size + self.photos["predicted"].to_numpy()
        return np.bincount(cells, minlength=size**2).reshape(size, size)

    @cached_property
    def by_class(self) -> dict[int, Score]:
        """Weakest first. A class with no test photos is left out."""
        totals = self.confusion.sum(axis=1)
        scores = {int(i): Score(int(self.confusion[i, i]), int(totals[i])) for i in np.flatnonzero(totals)}
        return dict(sorted(scores.items(), key=lambda item: (item[1].share, -item[1].photos)))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean([score.share for score in self.by_class.values()]))

    def precision(self, index: int) -> Score:
        return Score(int(self.confusion[index, index]), int(self.confusion[:, index].sum()))

    @cached_property
    def pairs(self) -> list[Pair]:
        """The most confused first."""
        counts = self.confusion
        found = [
            (a, b) if counts[a, b] >= counts[b, a] else (b, a) for a, b in np.argwhere(np.triu(counts + counts.T, 1))
        ]
        pairs = [Pair(int(a), int(b), int(counts[a, b]), int(counts[b, a])) for a, b in found]
        return sorted(pairs, key=lambda pair: (-pair.forth - pair.back, -pair.forth))

    def most_confused(self, count: int) -> list[int]:
        """Up to `count` classes in their usual order. If some must go, those in the worst pairs stay."""
        ranked = [
            *(index for pair in self.pairs for index in (pair.first, pair.second)),
            *range(len(self.card.classes)),
        ]
        return sorted(list(dict.fromkeys(ranked))[:count])

    @property
    def mistakes(self) -> pd.DataFrame:
        """The most confident first."""
        return self.photos[~self.photos["correct"]].sort_values("confidence", ascending=False)

    def behind(self, truth: int, predicted: int) -> pd.DataFrame:
        """The photos in one cell of the confusion matrix."""
        inside = (self.photos["truth"] == truth) & (self.photos["predicted"] == predicted)
        return self.photos[inside].sort_values("confidence", ascending=False)

    @property
    def bands(self) -> list[Band]:
        """How often it is right at each confidence, highest first."""
        numbers = np.searchsorted(BANDS[1:-1], self.photos["confidence"])
        return [
            Band(low, high, Score(int(inside["correct"].sum()), len(inside)), float(inside["confidence"].mean()))
            for number, (low, high) in enumerate(pairwise(BANDS))
            if len(inside := self.photos[numbers == number])
        ][::-1]

    def captions(self, photos: pd.DataFrame) -> pd.Series:
        names, rows = self.card.classes, photos[["truth", "predicted", "confidence", "file"]].itertuples(index=False)
        lines = [
            f"Said {names[said]} ({share:.0%})\nFiled as {names[real]}\n{file}" for real, said, share, file in rows
        ]
        return pd.Series(lines, photos.index, dtype=str)


def results(card: Card) -> Results:
    (rows, probabilities), classes = library.test_answers(card.id), pd.Index(card.classes)
    tested = library.examples(card.id, TEST).loc[rows]
    truth, predicted = classes.get_indexer(tested["label"]), probabilities.argmax(axis=1)
    photos = tested.assign(
        truth=truth, predicted=predicted, confidence=probabilities.max(axis=1), correct=truth == predicted
    )
    taught = classes.get_indexer(library.labels(card.id, TRAIN))
    return Results(card, photos, np.bincount(taught, minlength=len(classes)))
