"""What the user says a photo really shows. It is kept by the photo's content, whichever model is asked."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from core import workspace
from core.datasets import builtin, edits, own
from core.datasets.related import BURST_SECONDS
from core.models.card import Card
from core.photos import Box
from core.recognition.batch import Batch


def corrections() -> dict[str, str]:
    """Class names by digest."""
    return workspace.read_json(_file()) if _file().exists() else {}


def dataset_title(card: Card) -> str:
    """Of the dataset that corrected photos join: the model's own, if it is on this computer."""
    return builtin.title(root) if (root := _dataset(card)) else own.CORRECTIONS


def _dataset(card: Card) -> Path | None:
    root = Path(card.training.dataset) if card.training and card.training.dataset else None
    return root if root and root.exists() else None


def correct(batch: Batch, positions: Sequence[int], label: str, teach: bool, aircraft: int = 0) -> list[str]:
    """With `teach`, the photos also join the dataset. Returns a line for each that could not."""
    label = edits.class_name(label)
    answers = {position: answer for position in positions if (answer := batch.answers[position]) and answer.guess}
    if aircraft == 0:  # a photo's row is about its main aircraft
        with FileLock(_file().with_suffix(".lock")):
            workspace.write_json(_file(), corrections() | {answer.digest: label for answer in answers.values()})
    if not teach:
        return []

    def box(position: int) -> Box | None:
        found = answers[position].aircraft
        return found[aircraft].box if aircraft < len(found) and not answers[position].is_whole else None

    pictures = [(batch.entries[position].file, box(position)) for position in answers]
    return edits.add(_dataset(batch.model.card) or own.corrections(), pictures, label, for_training=True)


def predicted(batch: Batch, positions: Sequence[int]) -> dict[str, list[int]]:
    """These photos, by what the model took them for."""
    by_class = defaultdict(list)
    for position in positions:
        if (answer := batch.answers[position]) and answer.guess:
            by_class[answer.guess.predicted].append(position)
    return by_class


def burst(batch: Batch, position: int) -> list[int]:
    """The photos that one camera took within seconds of each other, this one among them."""
    this = batch.answers[position]
    if not this or this.taken is None:
        return [position]
    shots = sorted(
        (answer.taken, index)
        for index, answer in enumerate(batch.answers)
        if answer and answer.taken is not None and answer.camera == this.camera
    )
    run: list[int] = []
    for (before, _), (taken, index) in zip([shots[0], *shots], shots, strict=False):
        if taken - before > BURST_SECONDS:
            if position in run:
                break
            run = []
        run.append(index)
    return run


def _file() -> Path:
    return workspace.home() / "corrections.json"
