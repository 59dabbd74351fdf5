"""Which examples must stay on one side of a split, because seeing one gives the other away."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..media.bursts import bursts
from .copies import Copies, connected

ENOUGH_GROUPS = 3  # with fewer, a class cannot be both taught and tested
SOURCE_NAMES = re.compile(
    r"(?:^|/)(?:(?P<kaggle>[0-9a-f]{32})(?:_\d+)?|(?P<roboflow>[^/]+)\.rf\.[0-9a-zA-Z]{20,})\.\w+$", re.IGNORECASE
)
BROWSERS_NAME = re.compile(r"(images?|download|index|unnamed|oip|th|\w+default)(-+\d+-*)?_[a-z]+", re.IGNORECASE)


@dataclass(frozen=True)
class Relations:
    """For each example a number, shared with the examples that are related in that way."""

    picture: np.ndarray  # the same picture
    near_copy: np.ndarray  # the same picture, or a near copy
    group: np.ndarray  # those, crops of one photo, and bursts
    optimistic: list[str]  # classes so alike that near copies and bursts had to be parted to test them at all


def relate(examples: pd.DataFrame, copies: Copies) -> Relations:
    """`examples` has file, label, given, digest, camera and taken; `copies` are positions in it."""
    size, labels = len(examples), examples["label"].to_numpy()
    identical = _identical(examples, copies)
    sources = list(map(_source, examples["file"].tolist(), labels, examples["given"].tolist()))
    firm = np.concatenate([identical, _sharing(pd.Series(sources, dtype=object))])
    loose = np.concatenate([copies.near, _sharing(pd.Series(bursts(examples, "label")))])
    group = connected(size, firm, loose)
    few, apart = (pd.Series(g).groupby(labels).nunique() for g in (group, connected(size, firm)))
    optimistic = list(few.index[(few < ENOUGH_GROUPS) & (apart >= ENOUGH_GROUPS)])
    if optimistic:
        group = connected(size, firm, loose[~examples["label"].isin(optimistic).to_numpy()[loose].any(axis=1)])
    return Relations(connected(size, identical), connected(size, identical, copies.near), group, optimistic)


def _source(name: str, label: str, given: str) -> str | None:
    """The photo that a file was made from, where its name says so.

    Roboflow keeps only the original's name, and every class may have had its own 1.jpg. Within a class the name has to
    be believed, because a copy that was turned, sheared or tiled cannot be known by its pixels. But a name that
    browsers give to any download is no reason to distrust a given split.
    """
    match = SOURCE_NAMES.search(name)
    if not match or match["kaggle"]:
        return match and match["kaggle"]
    return f"{label}/{match['roboflow']}/{given if BROWSERS_NAME.fullmatch(match['roboflow']) else ''}"


def pictures(examples: pd.DataFrame, copies: Copies) -> np.ndarray:
    """For each example a number, shared with those that are the same picture."""
    return connected(len(examples), _identical(examples, copies))


def _identical(examples: pd.DataFrame, copies: Copies) -> np.ndarray:
    return np.concatenate([copies.same, _sharing(examples["digest"])])


def _sharing(values: pd.Series) -> np.ndarray:
    """Pairs that join each position to the first with the same value. Missing values join nothing."""
    codes = values.factorize()[0]
    present = np.flatnonzero(codes >= 0)
    first = np.unique(codes[present], return_index=True)[1]
    return np.column_stack([present, present[first][codes[present]]])
