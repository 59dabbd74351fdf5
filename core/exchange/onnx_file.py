"""Write a Keras model as ONNX, within a laptop's memory."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from tf2onnx.handler import tf_op

OPSET = 17
LARGE = 20_000  # numbers in one weight


def write_onnx(model: keras.Model, file: Path) -> None:
    """The converter copies its graph again and again: over 12 GB for SigLIP. So large weights go through it as
    empty inputs, and are filled in afterwards.
    """
    large = {f"weight_{n}": weight for n, weight in enumerate(model.weights) if np.prod(weight.shape) >= LARGE}

    @tf.function(autograph=False)
    def answer(pixels: tf.Tensor, *weights: tf.Tensor) -> dict[str, tf.Tensor]:
        with keras.StatelessScope(list(zip(large.values(), weights, strict=True))):
            return {"probabilities": model(pixels, training=False)}

    inputs = [tf.TensorSpec(model.input_shape, name="pixels")]
    inputs += [tf.TensorSpec(weight.shape, name=name) for name, weight in large.items()]
    converted, _ = tf2onnx.convert.from_function(answer, inputs, OPSET)
    # Constants that a layer keeps outside its weights, as Normalization does, have become inputs too.
    values = large | {inside.name: value for value, inside in answer.get_concrete_function(*inputs).graph.captures}
    for stand_in in [one for one in converted.graph.input if one.name != "pixels"]:
        converted.graph.initializer.append(onnx.numpy_helper.from_array(values[stand_in.name].numpy(), stand_in.name))
        converted.graph.input.remove(stand_in)
    onnx.save(converted, file, "protobuf")
    onnx.checker.check_model(file)  # the converter only logs an operation that it does not know


@tf_op("Erfc")
class _Erfc:
    """TensorFlow's GELU uses it, and ONNX has only its complement."""

    @classmethod
    def version_9(cls, graph: Any, node: Any, **_: Any) -> None:
        one = graph.make_const(tf2onnx.utils.make_name("one"), np.array(1, np.float32))
        erf = graph.make_node("Erf", node.input)
        node.type = "Sub"
        graph.replace_inputs(node, [one.output[0], erf.output[0]])
