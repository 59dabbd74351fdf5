"""Why a model says what it says: the parts of the photo that decided, and the training photos that are most alike."""

import numpy as np
import pandas as pd
from PIL import Image, ImageFilter

from ..background.threads import in_order
from ..embeddings.embedder import open_embedder
from ..embeddings.embedding import Embedding, embed_image
from ..embeddings.example import Example
from ..media import photos
from ..models import library
from ..models.model import Model
from ..networks import runtime
from ..networks.outputs import Output
from ..networks.published import SIDE

REGIONS = 16
COMPACTNESS = 0.6  # how much being close counts towards one region, beside looking alike
HIDING_GREY = 128


def similar_photos(model: Model, example: Example, count: int = 4) -> pd.DataFrame:
    """Rows of the model's examples, most alike first. Empty for a model that learned from no photos."""
    if model.memory.rows is None or not len(model.memory.rows):
        return pd.DataFrame()
    with open_embedder(model.extractors) as embedder:
        nearest = np.argsort(-model.likeness(embedder.embed(example)))[:count]
    return library.examples(model.card.id).iloc[model.memory.rows[nearest]]


def heat_map(model: Model, image: Image.Image) -> np.ndarray:
    """For each pixel of the square that the model sees, from 0 to 1, how much hiding it hurts the answer.

    It is measured, not inferred: the grid of an extractor says which patches belong together, each such region is
    hidden in turn, and the model is asked again. So it holds for any network and any head.
    """
    pixels = photos.squash(image, SIDE)
    outputs = list(in_order(lambda extractor: runtime.run(extractor, pixels), model.extractors))
    logits = model.logits(Embedding.of(model.extractors, outputs))
    answer = int(logits.argmax())
    regions = _regions(outputs[-1][Output.GRID])

    def cost_of_hiding(region: int) -> float:
        hidden = Image.fromarray(hide(pixels, regions == region))
        return margin(logits, answer) - margin(model.logits(embed_image(hidden, model.extractors)), answer)

    numbers, positions, areas = np.unique(regions, return_inverse=True, return_counts=True)
    costs = np.array(list(in_order(cost_of_hiding, numbers))).clip(0) / np.sqrt(areas)
    heat = (255 * costs / max(costs.max(), 1e-9))[positions].reshape(SIDE, SIDE)
    return np.asarray(Image.fromarray(heat.astype(np.uint8)).filter(ImageFilter.GaussianBlur(5)), np.float32) / 255


def hide(pixels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    return np.where(mask[..., None], np.uint8(HIDING_GREY), pixels)


def margin(logits: np.ndarray, answer: int) -> float:
    """The answer's log-odds, which still moves when its confidence is stuck near 100%."""
    return float(logits[answer] - np.logaddexp.reduce(np.delete(logits, answer)))


def _regions(grid: np.ndarray) -> np.ndarray:
    """A region number for each pixel."""
    from scipy.cluster.hierarchy import fcluster, ward

    across = len(grid)
    patches = grid.reshape(across**2, -1) - grid.mean(axis=(0, 1))
    patches /= np.linalg.norm(patches, axis=1, keepdims=True) + 1e-9
    positions = np.indices((across, across)).reshape(2, -1).T * (4 * COMPACTNESS / across)
    numbers = fcluster(ward(np.hstack([patches, positions])), REGIONS, "maxclust").reshape(across, across)
    cell = np.arange(SIDE) * across // SIDE
    return np.asarray(numbers[np.ix_(cell, cell)])
