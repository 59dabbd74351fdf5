"""DINOv2's last block in a form that is quick to train. `transformer.tuned_dinov2` runs the same from stock layers."""

from typing import Any

import keras
import numpy as np
from keras import ops

from .blocks import Tensors
from .transformer import DINOV2_BLOCK, EPSILON, HEAD_WIDTH, last_dinov2_block

QUERY, KEY, VALUE, OUTPUT = DINOV2_BLOCK.attention


class LastBlock(keras.Layer):
    """From the class token (batch, width) and the patches (batch, count, width) to the photo's unit vector.

    Only the class token asks a question, so the key projection can be applied to that question, and the value
    projection to the answer, instead of both to every patch. That is the same sum in a fiftieth of the steps.
    """

    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        self.final = [tensors["layernorm.weight"], tensors["layernorm.bias"]]
        self.named = {
            name: self.add_weight(value.shape, lambda *_, value=value, **__: value, trainable=name != f"{KEY}.bias")
            for name, value in sorted(last_dinov2_block(tensors).items())
        }
        self.built = True

    def trained(self) -> list[np.ndarray]:
        """In the order of the publisher's names."""
        return [self.named[name].numpy() for name in sorted(self.named)]

    def call(self, inputs: tuple[Any, Any]) -> Any:
        first, w = inputs[0], self.named
        width, (scale, shift) = first.shape[-1], (w["norm1.weight"], w["norm1.bias"])
        tokens = _standard(ops.concatenate([first[:, None], ops.cast(inputs[1], "float32")], axis=1))
        keys, values = (ops.reshape(w[f"{part}.weight"], (-1, HEAD_WIDTH, width)) for part in (KEY, VALUE))
        query = ops.reshape(self._dense(_standard(first) * scale + shift, QUERY), (-1, width // HEAD_WIDTH, HEAD_WIDTH))
        # Whatever is the same for all patches, such as the key's bias, cancels in the softmax.
        question = ops.einsum("bhd,hdc->bhc", query, keys) * scale / HEAD_WIDTH**0.5
        shares = ops.softmax(ops.einsum("bhc,btc->bht", question, tokens))
        answer = ops.einsum("bhc,hdc->bhd", ops.matmul(shares, tokens) * scale + shift, values)
        x = (
            first
            + self._dense(ops.reshape(answer, (-1, width)) + w[f"{VALUE}.bias"], OUTPUT) * w["layer_scale1.lambda1"]
        )
        hidden = ops.gelu(self._dense(_standard(x) * w["norm2.weight"] + w["norm2.bias"], "mlp.fc1"), approximate=False)
        x += self._dense(hidden, "mlp.fc2") * w["layer_scale2.lambda1"]
        return ops.normalize(_standard(x) * self.final[0] + self.final[1])

    def _dense(self, x: Any, name: str) -> Any:
        return ops.einsum("bi,oi->bo", x, self.named[f"{name}.weight"]) + self.named[f"{name}.bias"]


def _standard(x: Any) -> Any:
    mean, variance = ops.moments(x, [-1], keepdims=True)
    return (x - mean) * ops.rsqrt(variance + EPSILON)
