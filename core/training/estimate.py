"""How long a run will take on this computer, and whether it fits in memory."""

import time
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import psutil

from .. import words
from ..datasets.dataset import Dataset
from ..datasets.layouts import TRAIN
from ..embeddings import embedder
from ..embeddings.example import examples_in
from ..models.settings import Settings
from ..networks import readiness
from ..networks.published import Network
from ..storage import documents, workspace
from .recipes import RECIPES

REFERENCE_FLOPS = 2.3e11  # `_flops` on the computer where the recipes' costs were measured: two Zen 5 cores
CONVERTED_A_SECOND = 18e6  # bytes of weights
BYTES_PER_PHOTO = 30_000  # features, in the few forms that are held at once
USABLE_MEMORY = 0.6  # of the total: the system reports less as free, but makes this much room when asked


@dataclass(frozen=True)
class Estimate:
    seconds: float
    memory: float
    download: int
    batch_that_fits: int  # the chosen batch size if that fits; 0 if none does
    warning: str  # empty if it fits

    def __str__(self) -> str:
        once = f", after a {words.size(self.download)} download" if self.download else ""
        return f"About {words.duration(self.seconds)} and {words.size(self.memory)} of memory{once}"


def estimate(dataset: Dataset, settings: Settings) -> Estimate:
    recipe, count, taught = RECIPES[settings.recipe], len(dataset.examples), len(dataset.part(TRAIN))
    seconds = pace(recipe.key) * (
        sum(_unread(dataset, network, embedder.last_read()) * network.seconds_per_photo for network in recipe.frozen)
        * (1 + min(taught, recipe.augmented_photos) / max(count, 1))
        + settings.epochs * taught * recipe.seconds_per_step_photo
        + count * recipe.seconds_per_photo
        + float(dataset.examples["width"] @ dataset.examples["height"]) / 1e6 * recipe.seconds_per_megapixel
        + sum(network.size for network in readiness.missing(recipe.frozen)) / CONVERTED_A_SECOND
        + recipe.seconds_fixed
    )

    def memory(batch: int) -> float:
        return recipe.bytes_fixed + min(batch, taught) * recipe.bytes_per_batch_photo + count * BYTES_PER_PHOTO

    batch, warning, room = settings.batch_size, "", spare_memory()
    while recipe.bytes_per_batch_photo and batch and memory(batch) > room:
        batch //= 2
        warning = (
            f"{recipe.title} needs about {words.size(memory(settings.batch_size))} of memory with batches of "
            f"{settings.batch_size} photos, and this computer can spare {words.size(room)}. "
        ) + (f"Batches of {batch} fit, in about {words.size(memory(batch))}." if batch else "Choose another recipe.")
    limit = 60 * settings.minutes if settings.minutes else seconds
    download = readiness.bytes_to_download([*recipe.frozen, *recipe.starts_from])
    return Estimate(min(seconds, limit), memory(settings.batch_size), download, batch, warning)


@lru_cache(maxsize=4)
def _unread(dataset: Dataset, network: Network, last_read: int) -> int:
    return len(embedder.unread(examples_in(dataset.examples), network))


def spare_memory() -> float:
    memory = psutil.virtual_memory()
    return float(max(0.9 * memory.available, USABLE_MEMORY * memory.total))


def pace(recipe: str) -> float:
    """How many times longer than the reference computer this one takes: as last measured, or else by a quick probe."""
    file = _pace_file(recipe)
    # More cores speed up a matrix product far more than they do a whole run, hence the root.
    return float(documents.read(file, float)) if file.exists() else float((REFERENCE_FLOPS / _flops()) ** 0.7)


def record_pace(recipe: str, measured: float) -> None:
    """A run is slow whenever something else uses the computer, so a slower pace is only partly believed."""
    before = pace(recipe)
    documents.write(_pace_file(recipe), min(measured, before * (measured / before) ** 0.3))


def _pace_file(recipe: str) -> Path:
    """Recipes on frozen networks do the same kind of work, so their estimates stay in proportion."""
    return workspace.cache("pace") / f"{'frozen' if recipe in RECIPES and RECIPES[recipe].frozen else recipe}.json"


@cache
def _flops(side: int = 768) -> float:
    matrix, best = np.ones((side, side), np.float32), float("inf")
    for _ in range(6):
        start = time.perf_counter()
        matrix @ matrix
        best = min(best, time.perf_counter() - start)
    return 2 * side**3 / best
