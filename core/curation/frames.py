"""The other frames of a photo's burst that show the same thing. Seconds apart, a camera may have swung to another."""

from contextlib import suppress

import numpy as np
import pandas as pd

from ..media.bursts import bursts
from ..media.files import FileError
from ..models.head import unit
from ..recognition.answer import Verdict
from ..recognition.identification import Identification
from ..recognition.observation import Preview, open_observer
from ..storage import caches

ALIKE = 0.91  # least cosine between the embeddings of two frames; docs/figures.md has the measurement
MOST = 60  # frames, the nearest in time


def alike_frames(identification: Identification, position: int) -> list[int]:
    """Never one that the model is sure is something else."""
    answers = list(identification.answers)
    if not (answer := answers[position]) or not answer.guess or answer.taken is None:
        return []
    shots = pd.DataFrame(
        [(one.camera, one.taken) if one else ("", None) for one in answers], columns=["camera", "taken"]
    )
    numbers, frames = bursts(shots), []
    for frame in np.flatnonzero(numbers == numbers[position]).tolist():
        guess = other.guess if (other := answers[frame]) and other.digest != answer.digest else None
        if guess and (guess.verdict != Verdict.SURE or guess.predicted == answer.guess.predicted):
            frames.append(frame)
    if not frames:
        return []
    frames = sorted(sorted(frames, key=lambda frame: abs(shots["taken"][frame] - answer.taken))[:MOST])
    vectors = _vectors(identification, [position, *frames])
    return [
        frame for frame in frames if {position, frame} <= vectors.keys() and vectors[frame] @ vectors[position] >= ALIKE
    ]


def _vectors(identification: Identification, positions: list[int]) -> dict[int, np.ndarray]:
    """Of each photo's main aircraft, from the cache alone."""
    model, keys = identification.model, {}
    for position in positions:
        with suppress(FileError):
            keys[position] = identification.entries[position].cache_key
    with caches.PREVIEWS.open(Preview) as previews, open_observer(model.extractors) as observer:
        found = previews.get(list(keys.values()))
        known = {n: (identification.entries[n].file, found[key]) for n, key in keys.items() if key in found}
        observations = zip(known, observer.recall(list(known.values()), identification.find), strict=True)
        return {n: unit((seen.crops or [seen.whole])[0].features(model.outputs)) for n, seen in observations if seen}
