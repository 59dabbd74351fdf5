"""SigLIP and DINOv2, from stock Keras layers only, so that a saved model loads in plain Keras.

Both take 0-255 RGB and return the publisher's vector for the photo, a grid of vectors for its patches, and a
second vector from a slightly earlier block. That one costs nothing and keeps detail that the last blocks discard.
Both vectors have length 1. Sizes come from the weights' own shapes.
"""

from collections.abc import Callable
from dataclasses import dataclass

import keras
import numpy as np
from keras import KerasTensor, layers

from .blocks import CUT, Tensors, add_table, attention, dense, layer_norm, loaded, projections
from .published import IMAGENET_MEAN, IMAGENET_STD, SIDE

HEAD_WIDTH = 64
EPSILON = 1e-6
# The converter needs six times the memory of the weights that it is given, so a deep network is cut into pieces.
BLOCKS_IN_ONE_PIECE, BLOCKS_PER_PIECE = 12, 6


@dataclass(frozen=True)
class BlockNames:
    """What a publisher calls the parts of a transformer block."""

    norms: tuple[str, str]
    attention: tuple[str, str, str, str]  # query, key, value, output
    activation: str


SIGLIP_BLOCK = BlockNames(
    ("layer_norm1", "layer_norm2"),
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"),
    "gelu",  # Keras has no name for the publisher's tanh approximation, which differs by under 0.001
)
DINOV2_BLOCK = BlockNames(
    ("norm1", "norm2"),
    ("attention.attention.query", "attention.attention.key", "attention.attention.value", "attention.output.dense"),
    "gelu",
)


def siglip(tensors: Tensors, name: str) -> keras.Model:
    tensors = tensors.under("vision_model")
    pixels = keras.Input((SIDE, SIDE, 3))
    patches, table = tensors.under("embeddings.patch_embedding"), tensors["embeddings.position_embedding.weight"]
    scaled, side = layers.Rescaling(1 / 127.5, -1)(pixels), patches["weight"].shape[-1] * round(len(table) ** 0.5)
    # Shrinking the position table instead is a quarter quicker, but costs SigLIP large 1.7 points of accuracy.
    tokens, across = _patches(scaled if side == SIDE else layers.Resizing(side, side)(scaled), patches)
    depths, blocks = [add_table(tokens, table)], list(tensors.numbered("encoder.layers"))
    for depth, block in enumerate(blocks):
        if len(blocks) > BLOCKS_IN_ONE_PIECE and depth and depth % BLOCKS_PER_PIECE == 0:
            depths[-1] = layers.Identity(name=f"{CUT}{depth}")(depths[-1])
        depths.append(_block(depths[-1], block, SIGLIP_BLOCK))
    tokens = layer_norm(depths[-1], tensors.under("post_layernorm"), EPSILON)
    vector = _unit(_attention_pool(tokens, tensors.under("head")))
    earlier = _unit(layers.GlobalAveragePooling1D()(layers.LayerNormalization()(depths[-3])))
    return keras.Model(pixels, [vector, layers.Reshape((across, across, -1))(tokens), earlier], name=name)


def dinov2(tensors: Tensors, name: str) -> keras.Model:
    pixels, outputs, _ = _dinov2(tensors)
    return keras.Model(pixels, outputs, name=name)


def dinov2_with_tokens(tensors: Tensors, name: str) -> keras.Model:
    """Also returns what goes into the last block, to fine-tune that on."""
    pixels, outputs, tokens = _dinov2(tensors)
    return keras.Model(pixels, [*outputs, tokens], name=name)


def tuned_dinov2(tensors: Tensors, tuned: list[np.ndarray], name: str) -> keras.Model:
    """Also returns the vector from a second last block, whose `tuned` weights are in the order of their names."""
    pixels, outputs, tokens = _dinov2(tensors)
    block = _fold_layer_scale(Tensors(zip(sorted(last_dinov2_block(tensors)), tuned, strict=True)))
    first = _block(tokens, block, DINOV2_BLOCK, layers.Cropping1D((0, tokens.shape[1] - 1)))
    return keras.Model(pixels, [*outputs, _unit(layer_norm(first, tensors.under("layernorm"), EPSILON))], name=name)


def last_dinov2_block(tensors: Tensors) -> Tensors:
    return list(tensors.numbered("encoder.layer"))[-1]


def _dinov2(tensors: Tensors) -> tuple[KerasTensor, list[KerasTensor], KerasTensor]:
    pixels = keras.Input((SIDE, SIDE, 3))
    scaled = layers.Normalization(
        mean=[255 * m for m in IMAGENET_MEAN], variance=[(255 * s) ** 2 for s in IMAGENET_STD]
    )
    tokens, across = _patches(scaled(pixels), tensors.under("embeddings.patch_embeddings.projection"))
    # The class token is a row of zeros in front, filled in by the position table.
    tokens = add_table(layers.ZeroPadding1D((1, 0))(tokens), _dinov2_table(tensors.under("embeddings"), across))
    depths = [tokens]
    for block in tensors.numbered("encoder.layer"):
        depths.append(_block(depths[-1], _fold_layer_scale(block), DINOV2_BLOCK))
    tokens = layer_norm(depths[-1], tensors.under("layernorm"), EPSILON)
    vector, earlier = (_unit(layers.Cropping1D((0, across**2))(source)) for source in (tokens, depths[-2]))
    grid = layers.Reshape((across, across, -1))(layers.Cropping1D((1, 0))(tokens))
    return pixels, [vector, grid, earlier], depths[-2]


def _unit(vector: KerasTensor) -> KerasTensor:
    return layers.UnitNormalization()(layers.Flatten()(vector))


def _patches(pixels: KerasTensor, tensors: Tensors) -> tuple[KerasTensor, int]:
    kernel = tensors["weight"].transpose(2, 3, 1, 0)  # (patch, patch, 3, width)
    patch, width = kernel.shape[0], kernel.shape[-1]
    grid = loaded(layers.Conv2D(width, patch, strides=patch), [kernel, tensors["bias"]], pixels)
    across = grid.shape[1]
    return layers.Reshape((across**2, width))(grid), across  # (batch, patches, width)


def _block(
    tokens: KerasTensor, tensors: Tensors, names: BlockNames, only: Callable[[KerasTensor], KerasTensor] = lambda x: x
) -> KerasTensor:
    """`only` picks the tokens whose output is wanted."""
    normed, heads = layer_norm(tokens, tensors.under(names.norms[0]), EPSILON), tokens.shape[-1] // HEAD_WIDTH
    attended = attention(only(normed), normed, normed, projections(tensors, names.attention), heads)
    return _feed_forward(layers.Add()([only(tokens), attended]), tensors, names.norms[1], names.activation)


def _feed_forward(tokens: KerasTensor, tensors: Tensors, norm: str, activation: str) -> KerasTensor:
    hidden = dense(layer_norm(tokens, tensors.under(norm), EPSILON), tensors.under("mlp.fc1"), activation)
    return layers.Add()([tokens, dense(hidden, tensors.under("mlp.fc2"))])


def _attention_pool(tokens: KerasTensor, tensors: Tensors) -> KerasTensor:
    """One learned question is put to all patches. It never changes, so it lives in the query's bias."""
    weights, biases = np.split(tensors["attention.in_proj_weight"], 3), np.split(tensors["attention.in_proj_bias"], 3)
    question = (np.zeros_like(weights[0]), weights[0] @ tensors["probe"].ravel() + biases[0])
    parts = [question, (weights[1], biases[1]), (weights[2], biases[2]), *projections(tensors, ["attention.out_proj"])]
    any_token = layers.Cropping1D((0, tokens.shape[1] - 1))(tokens)
    pooled = attention(any_token, tokens, tokens, parts, tokens.shape[-1] // HEAD_WIDTH)  # (batch, 1, width)
    return _feed_forward(pooled, tensors, "layernorm", SIGLIP_BLOCK.activation)


def _fold_layer_scale(block: Tensors) -> Tensors:
    """DINOv2 scales each branch per channel; the projection before it can do that for nothing."""
    folded = Tensors(block)
    for scale, projection in (("layer_scale1", DINOV2_BLOCK.attention[3]), ("layer_scale2", "mlp.fc2")):
        factor = block[f"{scale}.lambda1"]
        folded[f"{projection}.weight"] = block[f"{projection}.weight"] * factor[:, None]
        folded[f"{projection}.bias"] = block[f"{projection}.bias"] * factor
    return folded


def _dinov2_table(embeddings: Tensors, across: int) -> np.ndarray:
    """The position table was learned for larger photos: resize it as PyTorch's bicubic does."""
    positions = embeddings["position_embeddings"][0]
    learned = round((len(positions) - 1) ** 0.5)
    resize = _bicubic_matrix(learned, across)
    grid = np.einsum("ay,bx,yxc->abc", resize, resize, positions[1:].reshape(learned, learned, -1), optimize=True)
    return np.concatenate([positions[:1] + embeddings["cls_token"][0], grid.reshape(across**2, -1)])


def _bicubic_matrix(old: int, new: int) -> np.ndarray:
    # Keys' cubic with a = -0.75 and no anti-aliasing. TensorFlow and Pillow use a = -0.5.
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    taps = np.floor(centres) + np.arange(-1, 3)
    d = np.abs(centres - taps)
    shares = np.where(d <= 1, 1.25 * d**3 - 2.25 * d**2 + 1, -0.75 * (d**3 - 5 * d**2 + 8 * d - 4))
    return np.asarray((np.eye(old)[taps.clip(0, old - 1).astype(int)] * shares[..., None]).sum(axis=1))
