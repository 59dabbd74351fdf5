"""For the worker: a copy of a network that hands out what every stage sees."""

from pathlib import Path

import keras
import numpy as np
from keras import layers
from safetensors.numpy import load_file, save_file

from ..networks import convert
from ..networks.own import Extractor
from ..networks.published import Network
from ..networks.weights import weights_file
from ..progress import OnProgress
from ..storage import workspace


def write(network: Extractor, staged: Path, weights: Path, on_progress: OnProgress) -> None:
    model = convert.build(network, on_progress)
    on_progress("Opening the network up (once only)", 0, 0)
    kept = {"filters": next(layer for layer in model.layers if isinstance(layer, layers.Conv2D)).get_weights()[0]}
    if isinstance(network, Network):
        published = load_file(weights_file(network))
        kept |= {"kernel": published["classifier.weight"].T, "bias": published["classifier.bias"]}
    with workspace.atomic(weights) as draft:
        save_file({name: np.ascontiguousarray(array) for name, array in kept.items()}, draft)
    convert.convert(lambda: tapped(model), staged, "float32")


def tapped(model: keras.Model) -> keras.Model:
    """Its outputs are the pooled vector, the picture as the first filters get it, and the end of each stage."""
    ends = {}
    for layer in model.layers:  # named like stem_conv, block2a_add and top_activation
        if layer.name.startswith(("stem", "block", "top")):
            ends[layer.name.split("_")[0][:6]] = layer.output
    shrunk = [layer.output for layer in model.layers if layer.name == "shrink"]
    seen = shrunk[0] if shrunk else layers.ReLU()(model.inputs[0])  # an input cannot be an output as it stands
    return keras.Model(model.inputs[0], [model.outputs[0], seen, *ends.values()])
