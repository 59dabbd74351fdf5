"""Keras's own EfficientNetB3, adjusted to take the ImageNet weights that Ross Wightman trained for timm."""

from collections.abc import Iterator

import keras
import numpy as np
from keras import layers

from .blocks import Tensors
from .published import IMAGENET_MEAN, IMAGENET_STD, SIDE


def efficientnet(tensors: Tensors, name: str) -> keras.Model:
    network = untrained(name)
    for layer, source in _sources(network, tensors):
        layer.set_weights(_weights(layer, source))
    return network


def untrained(name: str, like_timm: bool = True) -> keras.Model:
    """0-255 RGB to the global maximum of each of 1,536 feature maps, and the 7 x 7 maps themselves."""
    network = keras.applications.EfficientNetB3(include_top=False, weights=None, input_shape=(SIDE, SIDE, 3))
    if like_timm:
        network = keras.models.clone_model(network, clone_function=_like_timm)
    grid = network.outputs[0]
    return keras.Model(network.inputs[0], [layers.GlobalMaxPooling2D()(grid), grid], name=name)


def stock(name: str) -> keras.Model:
    """As Keras builds it, for the weights that the classic script saves, but for the layer that normalises the input.

    That one ignores a mean and variance that are set after it was built. Batch normalisation does the same sum.
    """

    def copy(layer: layers.Layer) -> layers.Layer:
        if isinstance(layer, layers.Normalization):
            return layers.BatchNormalization(epsilon=1e-9, center=False, scale=False, name="input_bn")
        return type(layer).from_config(layer.get_config())

    return keras.models.clone_model(untrained(name, like_timm=False), clone_function=copy)


def _like_timm(layer: layers.Layer) -> layers.Layer:
    config = layer.get_config()
    if isinstance(layer, layers.ZeroPadding2D):  # timm pads evenly before a stride of 2, Keras more at the end
        config["padding"] = max(config["padding"][0])
    elif isinstance(layer, layers.BatchNormalization):
        config["epsilon"] = 1e-5
    elif isinstance(layer, layers.Normalization):
        config |= {"mean": list(IMAGENET_MEAN), "variance": [deviation**2 for deviation in IMAGENET_STD]}
    return type(layer).from_config(config)


def _sources(network: keras.Model, tensors: Tensors) -> Iterator[tuple[layers.Layer, Tensors]]:
    """Each layer that has learned weights, beside timm's tensors for it."""
    ends = {"stem_conv": "conv_stem", "stem_bn": "bn1", "top_conv": "conv_head", "top_bn": "bn2"}
    squeeze = {"dwconv": "conv_dw", "se_reduce": "se.conv_reduce", "se_expand": "se.conv_expand"}
    plain = squeeze | {"bn": "bn1", "project_conv": "conv_pw", "project_bn": "bn2"}
    expanding = squeeze | {
        "expand_conv": "conv_pw", "expand_bn": "bn1", "bn": "bn2", "project_conv": "conv_pwl", "project_bn": "bn3",
    }  # fmt: skip
    for layer in network.layers:
        if layer.name in ends:
            yield layer, tensors.under(ends[layer.name])
        elif layer.name.startswith("block") and layer.weights:  # such as block2a_expand_conv
            stage, block, part = int(layer.name[5]) - 1, ord(layer.name[6]) - ord("a"), layer.name[8:]
            yield layer, tensors.under(f"blocks.{stage}.{block}.{(expanding if stage else plain)[part]}")


def _weights(layer: layers.Layer, source: Tensors) -> list[np.ndarray]:
    if isinstance(layer, layers.BatchNormalization):
        return [source[name] for name in ("weight", "bias", "running_mean", "running_var")]
    order = (2, 3, 0, 1) if isinstance(layer, layers.DepthwiseConv2D) else (2, 3, 1, 0)
    return [source["weight"].transpose(order), *([source["bias"]] if layer.use_bias else [])]
