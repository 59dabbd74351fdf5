"""A photo's way through a real convolutional network, stage by stage."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.ndimage import uniform_filter

from ..background import jobs
from ..models import library
from ..models.card import Card
from ..models.head import softmax
from ..models.model import Model
from ..networks.own import Extractor
from ..networks.published import EFFICIENTNET
from ..networks.runtime import converted_file, runner
from ..progress import OnProgress
from . import head

TOP = 5


@dataclass(frozen=True)
class Journey:
    seen: np.ndarray  # the picture at the size that the first filters see
    filters: np.ndarray  # (rows, columns, RGB, filters)
    stages: list[np.ndarray]  # each (rows, columns, maps)
    vector: np.ndarray  # one number for each map of the last stage
    pooling: str  # how that number was made: "largest" or "average"
    top: list[tuple[str, float]]
    classes: int


def convolutional_models() -> list[Card]:
    return [card for card in library.cards() if card.own_network.endswith(("efficientnet", "small_cnn"))]


def network_of(model_id: str | None) -> Extractor:
    """None stands for EfficientNetB3 as it was published."""
    return library.load(model_id).extractors[-1] if model_id else EFFICIENTNET


def opened_files(network: Extractor) -> tuple[Path, Path]:
    """The network with an output at every stage, and the few weights that are shown or used outside it."""
    file = converted_file(network)
    return file.with_suffix(".stages.tflite"), file.with_suffix(".stages.safetensors")


def is_open(network: Extractor) -> bool:
    return all(file.exists() for file in opened_files(network))


def open_up(model_id: str | None, on_progress: OnProgress) -> None:
    if not is_open(network_of(model_id)):
        jobs.start(jobs.Kind.STAGES, model_id).wait(on_progress)


def stages_job(request: str | None, reporter: jobs.Reporter) -> None:
    reporter.progress("Opening the network up (once only)", 0, 0)
    from . import tapping

    network = network_of(request)
    tapping.write(network, *opened_files(network), reporter.progress)


def journey(pixels: np.ndarray, model: Model | None) -> Journey:
    """Through a model's own network, or the published one. It must have been opened up."""
    network = model.extractors[-1] if model else EFFICIENTNET
    staged, weights_file = opened_files(network)
    vector, seen, *stages = runner(staged)(pixels)
    weights = load_file(weights_file)
    if model:
        classes, pooling, logits = model.card.classes, "largest", model.head.logits(vector)
    else:  # its publisher's last layer was trained on each map's average
        classes = Path(__file__).with_name("imagenet.txt").read_text(encoding="utf-8").splitlines()
        vector, pooling = stages[-1].mean(axis=(0, 1)), "average"
        logits = head.dense(vector, weights["kernel"], weights["bias"])
    shares = softmax(logits)
    top = [(classes[index], float(shares[index])) for index in np.argsort(-shares)[:TOP]]
    return Journey(seen, weights["filters"], stages, vector, pooling, top, len(classes))


def liveliest(stage: np.ndarray, count: int) -> list[int]:
    """The maps that vary most from region to region, in the network's own order. Lone spikes don't count."""
    regions = uniform_filter(stage, (len(stage) // 14 + 1,) * 2, axes=(0, 1))
    low, high = np.quantile(regions, (0.1, 0.9), axis=(0, 1))
    return sorted(np.argsort(low - high)[:count].tolist())


def activity(stage: np.ndarray) -> np.ndarray:
    """All of a stage's maps in one: how far each place is from the usual."""
    distance = np.abs(stage - np.median(stage, axis=(0, 1))).mean(axis=2)
    return np.asarray(distance - distance.min())
