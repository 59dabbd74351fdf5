"""Put the weights that the classic script saved into a network and a head that we build ourselves."""

import re
from itertools import zip_longest
from typing import Any

import keras
import numpy as np

from ..errors import UserError
from ..models.head import Head
from ..networks import efficientnet
from ..networks.published import SIDE
from ..training.classic import classic_head, folded
from . import keras_files
from .keras_files import Layer

ARCHITECTURE = "stock_efficientnet"
NO_EFFECT = ("InputLayer", "Dropout")  # on answers
DECISIVE = ("activation", "strides", "padding", "dilation_rate", "epsilon", "scale", "offset")
POWERS = {"math.multiply": 1, "math.truediv": -1}  # how versions of Keras 2 write a scaling
ONLY = (
    "Only the classic script's model can be imported: EfficientNetB3 at 224 × 224 with max pooling, "
    "then batch normalisation, Dense 256, dropout and softmax."
)


def rebuilt(saved: list[Layer]) -> tuple[list[np.ndarray], Head]:
    """The network's weights in the order of `efficientnet.stock`, and the head."""
    network, top = efficientnet.untrained(ARCHITECTURE, like_timm=False), classic_head(class_count(saved))
    top.build(network.outputs[0].shape)
    ours = [layer for layer in (*network.layers, *top.layers) if type(layer).__name__ not in NO_EFFECT]
    try:
        _check_input(saved)
        theirs = _without_second_scaling([layer for layer in saved if layer.kind not in NO_EFFECT])
        for layer, source in zip_longest(ours, theirs):
            if layer is None or source is None:
                raise _refusal("it has another number of layers")
            _check_alike(layer, source)
            layer.set_weights(source.weights)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise UserError(keras_files.DAMAGED) from error
    if not all(np.isfinite(array).all() for array in (*network.get_weights(), *top.get_weights())):
        raise UserError("Some of this model's weights are not numbers, so its training went wrong. Train it again.")
    mean, variance, _count, *rest = network.get_weights()
    return [mean, variance, *rest], folded(top)


def class_count(saved: list[Layer]) -> int:
    if not saved or saved[-1].kind != "Dense" or len(saved[-1].weights) != 2 or saved[-1].weights[1].size < 2:
        raise _refusal("it does not end in a score for each class")
    if saved[-1].weights[0].shape[1:] != saved[-1].weights[1].shape:
        raise UserError(keras_files.DAMAGED)
    return int(saved[-1].weights[1].size)


def _refusal(reason: str) -> UserError:
    return UserError(f"This is another kind of model: {reason}. {ONLY}")


def _check_input(saved: list[Layer]) -> None:
    for config in (layer.config for layer in saved if layer.kind == "InputLayer"):
        size = (config.get("batch_shape") or config["batch_input_shape"])[1:]
        if size not in ([SIDE, SIDE, 3], [None, None, 3]):
            raise _refusal(f"its input is {' × '.join(map(str, size))}")


def _without_second_scaling(layers: list[Layer]) -> list[Layer]:
    """With ImageNet weights, and only then, Keras scales once more after normalising. The variance can do that."""
    if [layer.kind for layer in layers[:2]] != ["Rescaling", "Normalization"]:
        return layers
    rescaling, normalising, second, *rest = layers
    if second.kind == "Rescaling" and not second.config["offset"]:
        factor = np.array(second.config["scale"], float)
    elif second.kind == "TFOpLambda" and second.config["function"] in POWERS:
        factor = np.array(second.inputs[0][3]["y"], float).ravel() ** POWERS[second.config["function"]]
    else:
        return layers
    mean, variance, count = normalising.weights
    weights = [mean, variance / factor**2, count]
    return [rescaling, Layer(normalising.kind, normalising.config, normalising.inputs, weights), *rest]


def _check_alike(layer: keras.Layer, source: Layer) -> None:
    kind, name = type(layer).__name__, str(source.config.get("name"))[:60]
    if source.kind != kind:
        raise _refusal(f"it has a {source.kind[:60]} layer where the classic one has {kind}")
    config = layer.get_config()
    for key in DECISIVE:
        if key in config and _plain(config[key]) != _plain(source.config.get(key, config[key])):
            raise _refusal(f"its layer {name} has another {key.replace('_', ' ')}")
    if [array.shape for array in source.weights] != [tuple(slot.shape) for slot in layer.weights]:
        raise _refusal(f"its layer {name} has another size")


def _plain(setting: Any) -> str:
    """The same for a tuple and a list, and for both names of the activation."""
    return re.sub(r"[][()]", "", str(setting)).replace("swish", "silu")
