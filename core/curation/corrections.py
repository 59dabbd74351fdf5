"""What the user says a photo really shows. It is kept by the photo's content, whichever model is asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from .. import words
from ..datasets import builtin, edits, managed
from ..media.bursts import bursts
from ..media.photos import Box
from ..models.card import Card
from ..recognition.identification import Identification
from ..storage import documents, workspace


def corrections() -> dict[str, str]:
    """Class names by digest."""
    return documents.read(_file(), dict[str, str], {})


def dataset_title(card: Card) -> str:
    """Of the dataset that corrected photos join: the model's own, if it is on this computer."""
    return builtin.title(root) if (root := _dataset(card)) else managed.CORRECTIONS


def _dataset(card: Card) -> Path | None:
    root = Path(card.training.dataset) if card.training and card.training.dataset else None
    return root if root and root.exists() else None


@dataclass(frozen=True)
class Correction:
    selected: Sequence[int]  # positions of photos
    label: str | None = None  # None agrees with the model
    aircraft: int = 0  # which of a lone photo's aircraft is meant
    with_burst: bool = False
    teach: bool = False  # the photos also join the dataset


def plan(identification: Identification, correction: Correction) -> dict[str, list[int]]:
    """The photos to file under each class. To agree about a burst is to give all of it the selected one's."""
    by_class: dict[str, list[int]] = defaultdict(list)
    for position in correction.selected:
        if (answer := identification.answers[position]) and answer.guess:
            label = correction.label or answer.guess.predicted
            by_class[label] += burst(identification, position) if correction.with_burst else [position]
    return by_class


def correct(identification: Identification, correction: Correction) -> str:
    """Returns what was done, in words."""
    planned, problems = plan(identification, correction), []
    for label, positions in planned.items():
        problems += _file_under(identification, positions, label, correction.teach, correction.aircraft)
    outcome = f"added to {dataset_title(identification.model.card)}" if correction.teach else "noted"
    return " ".join([f"{words.count(sum(map(len, planned.values())), 'photo')} {outcome}.", *problems[:3]])


def _file_under(
    identification: Identification, positions: Sequence[int], label: str, teach: bool, aircraft: int = 0
) -> list[str]:
    """Returns a line for each photo that could not join the dataset."""
    label = edits.class_name(label)
    answers = {
        position: answer for position in positions if (answer := identification.answers[position]) and answer.guess
    }
    if aircraft == 0:  # a photo's row is about its main aircraft
        with FileLock(_file().with_suffix(".lock")):
            documents.write(_file(), corrections() | {answer.digest: label for answer in answers.values()})
    if not teach:
        return []

    def box(position: int) -> Box | None:
        found = answers[position].aircraft
        return found[aircraft].box if aircraft < len(found) and not answers[position].is_whole else None

    pictures = [(identification.entries[position].file, box(position)) for position in answers]
    return edits.add(_dataset(identification.model.card) or managed.corrections(), pictures, label, for_training=True)


def burst(identification: Identification, position: int) -> list[int]:
    """The photos of this one's burst, itself among them."""
    shots = [(answer.camera, answer.taken) if answer else ("", None) for answer in identification.answers]
    numbers = bursts(pd.DataFrame(shots, columns=["camera", "taken"]))
    return np.flatnonzero(numbers == numbers[position]).tolist()


def _file() -> Path:
    return workspace.home() / "corrections.json"
