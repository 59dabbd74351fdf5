"""The same photos through several models. Only photos that none of them learned from are scored."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from .. import words
from ..datasets.layouts import TEST
from ..datasets.survey import sketches_of
from ..embeddings import embedder
from ..embeddings.embedding import Embedding
from ..embeddings.example import Example, examples_in
from ..media.files import FileError
from ..media.selection import photos_at
from ..models import library
from ..models.head import softmax
from ..models.model import Model
from ..networks import readiness
from ..progress import OnProgress
from ..recognition.learned import learned_from
from .answers import by_folder, class_finder
from .results import Score
from .robustness import CHANCE, sign_test

COLUMNS = ["id", "digest", "file", "source", "box", "label"]


@dataclass(frozen=True, eq=False)
class Comparison:
    models: Sequence[Model]
    photos: pd.DataFrame  # examples; the label is "" where it is not known
    said: np.ndarray  # class names, like the next two of shape (photos, models)
    confidence: np.ndarray
    correct: np.ndarray
    scored: np.ndarray  # (photos,)
    remarks: list[str]

    @property
    def scores(self) -> list[Score]:
        return [Score(int(right.sum()), len(right)) for right in self.correct[self.scored].T]

    @property
    def disputed(self) -> np.ndarray:
        """For each photo, whether the models name different classes."""
        find = class_finder(self.models[0].card.classes)
        return np.array([len({row[0], *(find(name) or name for name in row[1:])}) > 1 for row in self.said], bool)

    @property
    def verdict(self) -> str:
        if not (count := int(self.scored.sum())):
            return "None of these photos can be scored fairly. Try a folder of new photos, with a folder per class."
        right = self.correct[self.scored].T
        best, next_best = np.argsort(-right.sum(axis=1), kind="stable")[:2]
        first, second = self.models[best].card.name, self.models[next_best].card.name
        won, lost = int((right[best] > right[next_best]).sum()), int((right[best] < right[next_best]).sum())
        on = f"On {words.count(count, 'photo')} that none of them learned from,"
        if unknown := _unrecorded(self.models):
            on = f"On {words.count(count, 'photo')} that {words.listed(unknown)} may have learned from,"
        if won == lost:
            return f"{on} {first} and {second} are level."
        if sign_test(won, lost) < CHANCE:
            return f"{on} {first} {'scores highest' if first in unknown else 'is clearly the best'}."
        return f"{on} {first} leads {second} by {won - lost:,}, which could be chance."


def compare(models: Sequence[Model], folder: Path | None, on_progress: OnProgress) -> Comparison:
    """On the photos in a `folder`, or else on all of the models' test photos."""
    given = _in_folder(folder, models, on_progress) if folder else _test_photos(models)
    answers = [_probabilities(model, given, on_progress) for model in models]
    readable = ~np.any([np.isnan(shares[:, 0]) for shares in answers], axis=0)
    photos, answers = given[readable].reset_index(drop=True), [shares[readable] for shares in answers]

    said, truth = (np.empty((len(photos), len(models)), object) for _ in range(2))
    for column, (model, shares) in enumerate(zip(models, answers, strict=True)):
        find = class_finder(model.card.classes)
        said[:, column] = np.array(model.card.classes, object)[shares.argmax(axis=1)]
        truth[:, column] = [label and (find(label) or "") for label in photos["label"]]
    learned = _learned(models, photos, on_progress)
    known = (truth != "").all(axis=1)
    left_out = {
        "that one of the models learned from": learned.sum(),
        "whose class is not known to all of them": (~learned & ~known).sum(),
        "that could not be read": (~readable).sum(),
    }
    remarks = [f"Not scored: {words.count(int(n), 'photo')} {why}." for why, n in left_out.items() if n]
    if unknown := _unrecorded(models):
        remarks.append(f"There is no record of what {words.listed(unknown)} learned from. New photos would be fairer.")
    confidence = np.column_stack([shares.max(axis=1) for shares in answers])
    return Comparison(models, photos, said, confidence, said == truth, known & ~learned, remarks)


def _learned(models: Sequence[Model], photos: pd.DataFrame, on_progress: OnProgress) -> np.ndarray:
    """For each example, whether any of the models learned from its photo or a copy."""
    examples = examples_in(photos)
    wholes = [Example(example.source, example.digest) for example in examples]
    sketched = list(map(sketches_of(wholes, on_progress).get, photos["digest"]))

    def embeddings(model: Model, positions: list[int]) -> list[Embedding | None]:
        with embedder.open_embedder(model.extractors) as opened:
            return opened.cached([examples[position] for position in positions])

    learned = [learned_from(model, wholes, sketched, partial(embeddings, model), on_progress) for model in models]
    return np.asarray(np.any(learned, axis=0))


def _unrecorded(models: Sequence[Model]) -> list[str]:
    """The names of those that came with no list of their photos."""
    return [model.card.name for model in models if model.card.imported and not model.card.training]


def _test_photos(models: Sequence[Model]) -> pd.DataFrame:
    # A model that was trained here knows where its photos are, so it comes first.
    cards = sorted((model.card for model in models if model.card.training), key=lambda card: bool(card.imported))
    if not cards:
        return pd.DataFrame(columns=COLUMNS)
    every = pd.concat([library.examples(card.id) for card in cards], ignore_index=True)
    tests = every.loc[every["split"] == TEST, COLUMNS]
    agreed = tests["label"].map(words.same_name).groupby(tests["id"]).transform("nunique") == 1
    return tests.assign(label=tests["label"].where(agreed, "")).drop_duplicates("id").reset_index(drop=True)


def _in_folder(folder: Path, models: Sequence[Model], on_progress: OnProgress) -> pd.DataFrame:
    entries, truths, rows = photos_at(folder), [by_folder(model.card) for model in models], []
    for done, entry in enumerate(entries):
        on_progress("Looking at the photos", done, len(entries))
        try:
            digest = entry.file.digest()
        except FileError:
            digest = f"unreadable {done}"
        label = next(filter(None, (truth(entry.file) for truth in truths)), "")
        rows.append((digest, digest, entry.file.name, entry.file, None, label))
    return pd.DataFrame(rows, columns=COLUMNS).drop_duplicates("id").reset_index(drop=True)


def _probabilities(model: Model, photos: pd.DataFrame, on_progress: OnProgress) -> np.ndarray:
    """A row of NaN for a photo that cannot be read. Its own test answers are reused, and need no photo."""
    shares = np.full((len(photos), len(model.card.classes)), np.nan, np.float32)
    if model.card.training:
        rows, stored = library.test_answers(model.card.id)
        positions = pd.Index(photos["id"]).get_indexer(library.examples(model.card.id)["id"].iloc[rows])
        shares[positions[positions >= 0]] = stored[positions >= 0]
    if len(waiting := photos[np.isnan(shares[:, 0])]):
        readiness.make_ready(model.extractors, on_progress)
        with closing(embedder.embed_all(examples_in(waiting), model.extractors)) as stream:
            for done, (position, embedding) in enumerate(stream):
                on_progress(f"Asking {model.card.name}", done, len(waiting))
                if embedding:
                    shares[waiting.index[position]] = softmax(model.logits(embedding))
    return shares
