"""A whole convolutional network that fits on one screen. It tells an X from an O on a 9 x 9 grid of +1 and -1."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from ..models.head import softmax
from . import descent, head, sliding
from .activations import relu

SIDE = 9
LETTERS = ("X", "O")
_DIAGONAL = 2 * np.eye(3) - 1
FILTERS = (_DIAGONAL, np.maximum(_DIAGONAL, _DIAGONAL[::-1]), _DIAGONAL[::-1])
PRACTICE = 150  # drawings of each letter that the vote learns from


@dataclass(frozen=True)
class Maps:
    """What becomes of a drawing under one filter."""

    matched: np.ndarray  # 7 x 7
    rectified: np.ndarray
    pooled: np.ndarray  # 4 x 4
    stacked: np.ndarray  # 2 x 2, from a second pooling layer on top of the first


@dataclass(frozen=True)
class Reading:
    maps: list[Maps]
    scores: np.ndarray  # one for each of the LETTERS
    shares: np.ndarray


def read(drawing: np.ndarray) -> Reading:
    maps = _maps(drawing)
    scores = head.dense(_features(maps), *vote())
    return Reading(maps, scores, softmax(scores))


def match(grid: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """The mean of the products, so that 1 is a perfect match."""
    return sliding.convolve(grid, kernel / kernel.size)


def pool(grid: np.ndarray) -> np.ndarray:
    """In windows of 2 x 2. An odd last row and column get windows of their own."""
    return sliding.max_pool(np.pad(grid, (0, len(grid) % 2), "edge"), 2, 2)


@cache
def vote() -> tuple[np.ndarray, np.ndarray]:
    """The fully connected layer's kernel and bias, learned from wobbly letters by the Adamax of a later lesson."""
    random = np.random.default_rng(0)
    rows = np.array([[*_features(_maps(wobbly(letter, random))), 1] for letter in LETTERS * PRACTICE])
    wanted = np.tile(np.eye(len(LETTERS)), (PRACTICE, 1))
    start = np.zeros((rows.shape[1], len(LETTERS)))
    weights = descent.adamax(lambda w: rows.T @ (softmax(rows @ w) - wanted) / len(rows), start, 0.5, 300)[-1]
    return weights[:-1], weights[-1]


def neat(letter: str) -> np.ndarray:
    return _drawn(_STROKES[letter])


def shifted(letter: str) -> np.ndarray:
    return _drawn([np.add(stroke, (1, -1)) for stroke in _STROKES[letter]])


def wobbly(letter: str, random: np.random.Generator) -> np.ndarray:
    """Moved by up to a cell, with some of its corners and ends out of place as well."""
    offset, strokes = random.integers(-1, 2, 2), []
    for stroke in _STROKES[letter]:
        points = stroke + offset + random.choice((-1, 0, 1), stroke.shape, p=(0.15, 0.7, 0.15))
        strokes.append(np.vstack([points[:-1], points[:1]]) if letter == "O" else points)
    return _drawn(strokes)


_STROKES = {
    "X": [np.array([(1, 1), (7, 7)]), np.array([(7, 1), (1, 7)])],
    "O": [np.array([(3, 1), (5, 1), (7, 3), (7, 5), (5, 7), (3, 7), (1, 5), (1, 3), (3, 1)])],
}


def _drawn(strokes: list[np.ndarray]) -> np.ndarray:
    paper = Image.new("1", (SIDE, SIDE))
    for stroke in strokes:
        ImageDraw.Draw(paper).line(stroke.clip(0, SIDE - 1).ravel().tolist(), 1)
    return np.where(np.asarray(paper), 1.0, -1.0)


def _maps(drawing: np.ndarray) -> list[Maps]:
    def through(kernel: np.ndarray) -> Maps:
        matched = match(drawing, kernel)
        pooled = pool(relu(matched))
        return Maps(matched, relu(matched), pooled, pool(pooled))

    return [through(kernel) for kernel in FILTERS]


def _features(maps: list[Maps]) -> np.ndarray:
    return np.concatenate([one.stacked.ravel() for one in maps])
