"""For the worker: a model as one Keras network, in each format that other programs read."""

from pathlib import Path

import keras

from ..models.model import Model
from ..networks import convert
from ..networks.blocks import loaded
from ..networks.published import SIDE
from ..progress import OnProgress
from .keras_files import KERAS_NAME


def as_keras(model: Model, on_progress: OnProgress) -> keras.Model:
    """From a 224-pixel square of 0-255 RGB to calibrated probabilities."""
    pixels = keras.Input((SIDE, SIDE, 3), name="pixels")
    vectors = [
        output
        for network in model.extractors
        for name, output in zip(network.outputs, convert.build(network, on_progress)(pixels), strict=True)
        if name in model.outputs
    ]
    x = keras.layers.Concatenate()(vectors) if len(vectors) > 1 else vectors[0]
    for depth, (kernel, bias) in enumerate(model.head.layers, 1):
        x = loaded(
            keras.layers.Dense(len(bias), "relu" if depth < len(model.head.layers) else "softmax"), [kernel, bias], x
        )
    return keras.Model(pixels, x, name=KERAS_NAME)


def write(model: Model, file: Path, on_progress: OnProgress) -> None:
    if file.suffix == ".tflite":
        convert.convert(lambda: as_keras(model, on_progress), file, model.extractors[0].precision)
    elif file.suffix == ".onnx":
        from .onnx_file import write_onnx

        write_onnx(as_keras(model, on_progress), file)
    else:
        as_keras(model, on_progress).save(file)
