"""From a publisher's weights to a Keras network, and from that to the LiteRT file that runs it."""

import gc
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import keras
import tensorflow as tf
from filelock import FileLock
from safetensors.numpy import load_file

from ..progress import OnProgress, quietly
from ..storage import workspace
from . import efficientnet, small_cnn
from .blocks import CUT, Tensors
from .detr import detr
from .own import Extractor, OwnNetwork
from .runtime import converted_file, earlier_piece
from .transformer import dinov2, dinov2_with_tokens, siglip, tuned_dinov2
from .weights import download

BUILDERS: dict[str, Callable[[Tensors, str], keras.Model]] = {
    "siglip": siglip,
    "dinov2": dinov2,
    "dinov2_with_tokens": dinov2_with_tokens,
    "efficientnet": efficientnet.efficientnet,
    "detr": detr,
}
UNTRAINED: dict[str, Callable[[str], keras.Model]] = {
    "efficientnet": efficientnet.untrained,
    "stock_efficientnet": efficientnet.stock,
    "small_cnn": small_cnn.untrained,
}


def build(network: Extractor, on_progress: OnProgress = quietly) -> keras.Model:
    if not isinstance(network, OwnNetwork):
        return BUILDERS[network.architecture](Tensors(load_file(download(network, on_progress))), network.key)
    weights = [array for _, array in sorted(load_file(network.weights).items())]
    if network.base:
        return tuned_dinov2(Tensors(load_file(download(network.base, on_progress))), weights, network.architecture)
    model = UNTRAINED[network.architecture](network.architecture)
    model.set_weights(weights)
    return model


def prepare(network: Extractor, on_progress: OnProgress = quietly) -> None:
    """Download and convert the network, unless that has been done."""
    target = converted_file(network)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            if published := network.base if isinstance(network, OwnNetwork) else network:
                download(published, on_progress)
            on_progress(f"Fitting {network.title} to this computer (once only)", 0, 0)
            convert(lambda: build(network), target, network.precision)


def convert(make: Callable[[], keras.Model], target: Path, precision: str) -> None:
    """Write a LiteRT file that takes one photo at a time. `precision` is "int8" (dynamic range) or "float32".

    The network goes by way of a saved model and is let go before the converter starts. For SigLIP that takes
    under 3 GB, where converting it straight from memory takes over 9. A network with cuts becomes several files.
    `target` is then the last, so if that exists, they all do.
    """
    with workspace.scratch() as folder:
        saved = [_save_for_converter(piece, folder / str(number)) for number, piece in enumerate(_pieces(make()))]
        keras.backend.clear_session()
        for number, source in enumerate(saved):
            gc.collect()
            with workspace.atomic(target if source == saved[-1] else earlier_piece(target, number)) as draft:
                draft.write_bytes(_converted(source, precision))


def _pieces(model: keras.Model) -> list[keras.Model]:
    cuts = [layer.output for layer in model.layers if layer.name.startswith(CUT)]
    return [keras.Model(*ends) for ends in pairwise([model.input, *cuts, model.outputs])] if cuts else [model]


def _converted(saved: Path, precision: str) -> bytes:
    converter = tf.lite.TFLiteConverter.from_saved_model(str(saved))
    if precision == "int8":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    return bytes(converter.convert())


def _save_for_converter(model: keras.Model, folder: Path) -> Path:
    traced = tf.function(lambda pixels: model(pixels, training=False), autograph=False)
    signature = traced.get_concrete_function(tf.TensorSpec((1, *model.input_shape[1:]), name="pixels"))
    holder = tf.Module()
    holder.weights = list(signature.variables)
    tf.saved_model.save(holder, str(folder), signatures=signature)
    return folder
