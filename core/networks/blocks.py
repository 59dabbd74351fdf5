"""Stock Keras layers, filled from tensors in PyTorch's layout."""

from collections.abc import Iterator, Sequence
from itertools import count, takewhile

import numpy as np
from keras import KerasTensor, layers

CUT = "cut_"  # starts the name of a layer where a network is parted for conversion

Projection = tuple[np.ndarray, np.ndarray]  # weight (out, in) and bias (out,)


class Tensors(dict[str, np.ndarray]):
    """A publisher's weights by dotted name."""

    def under(self, prefix: str) -> "Tensors":
        start = f"{prefix}."
        return Tensors({name.removeprefix(start): value for name, value in self.items() if name.startswith(start)})

    def numbered(self, prefix: str) -> Iterator["Tensors"]:
        """The groups `prefix.0`, `prefix.1` and so on."""
        return takewhile(bool, (self.under(f"{prefix}.{index}") for index in count()))


def loaded(layer: layers.Layer, weights: Sequence[np.ndarray], *inputs: KerasTensor) -> KerasTensor:
    output = layer(*inputs)
    layer.set_weights([np.reshape(value, slot.shape) for value, slot in zip(weights, layer.weights, strict=True)])
    return output


def dense(x: KerasTensor, tensors: Tensors, activation: str | None = None) -> KerasTensor:
    layer = layers.Dense(len(tensors["bias"]), activation, kernel_initializer="zeros")
    return loaded(layer, [tensors["weight"].T, tensors["bias"]], x)


def layer_norm(x: KerasTensor, tensors: Tensors, epsilon: float) -> KerasTensor:
    return loaded(layers.LayerNormalization(epsilon=epsilon), [tensors["weight"], tensors["bias"]], x)


def projections(tensors: Tensors, names: Sequence[str]) -> list[Projection]:
    return [(tensors[f"{name}.weight"], tensors[f"{name}.bias"]) for name in names]


def attention(
    query: KerasTensor, value: KerasTensor, key: KerasTensor, parts: Sequence[Projection], heads: int
) -> KerasTensor:
    """`parts` are the query, key, value and output projections, in that order."""
    layer = layers.MultiHeadAttention(heads, query.shape[-1] // heads, kernel_initializer="zeros")
    return loaded(layer, [array for weight, bias in parts for array in (weight.T, bias)], query, value, key)


def add_table(tokens: KerasTensor, table: np.ndarray) -> KerasTensor:
    """Add a constant to every element. Frozen batch normalisation is the stock layer that holds one as weights."""
    layer = layers.BatchNormalization(epsilon=0.5, scale=False, trainable=False)
    shifted = loaded(layer, [table, np.zeros(table.size), np.full(table.size, 0.5)], layers.Flatten()(tokens))
    return layers.Reshape(table.shape)(shifted)
