"""One run in progress: what a recipe is given, and what it hands back."""

import time
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..background.jobs import Reporter
from ..datasets.dataset import Dataset
from ..models.card import Epoch
from ..models.head import Head
from ..models.settings import Settings
from ..networks.own import Extractor
from .points import Finished, Planned

TESTING_SHARE = 0.2  # of a time limit, kept for the test


@dataclass(frozen=True)
class Learned:
    extractors: tuple[Extractor, ...]
    head: Head
    out_of_fold: tuple[np.ndarray, np.ndarray] | None = None  # logits and targets, from heads that had not seen them
    familiar_at_most: float = 1.0  # a likeness that is familiar however alike the training photos are
    # For a fine-tuned model, the frozen extractors. Their cached embeddings are its frozen outputs, and its
    # `out_of_fold` are its answers on the validation photos, so nothing need be read again.
    tuned_from: tuple[Extractor, ...] = ()


@dataclass
class Session:
    dataset: Dataset
    settings: Settings
    reporter: Reporter
    started: float = field(default_factory=time.monotonic)
    history: list[Epoch] = field(default_factory=list)
    cut_short: bool = False

    def __post_init__(self) -> None:
        index = {name: number for number, name in enumerate(self.dataset.classes)}
        self.targets: np.ndarray = self.dataset.examples["label"].map(index).to_numpy(np.int32)

    def balanced(self, part: str) -> pd.DataFrame:
        """A part of the split, shuffled so that any first few hold the classes evenly. `turn` counts within a class."""
        examples = self.dataset.part(part)
        shuffled = examples.iloc[np.random.default_rng(self.settings.seed).permutation(len(examples))]
        return shuffled.assign(turn=shuffled.groupby("label").cumcount()).sort_values("turn", kind="stable")

    def seconds_to_limit(self, share: float = 1.0) -> float:
        limit = self.settings.minutes
        return float("inf") if limit is None else share * 60 * limit - (time.monotonic() - self.started)

    def must_stop_learning(self) -> bool:
        self.cut_short = (
            self.cut_short or self.reporter.job.stop_wanted or self.seconds_to_limit(1 - TESTING_SHARE) <= 0
        )
        return self.cut_short

    def progress(self, message: str, seconds_left: float) -> None:
        """The bar shows time, which is the one measure that all recipes and phases share."""
        spent, left = time.monotonic() - self.started, max(0, min(seconds_left, self.seconds_to_limit()))
        self.reporter.progress(message, spent, spent + left, left)

    def plan(self, epochs: int) -> None:
        """Tell the charts how much room to leave, so that they need not rescale as they grow."""
        self.reporter.publish(Planned(epochs))

    def record(self, epoch: Epoch) -> None:
        self.history.append(epoch)
        self.reporter.publish(Finished(epoch))
