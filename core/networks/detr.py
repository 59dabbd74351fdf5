"""DETR, the object detector, from stock Keras layers.

It takes 0-255 RGB and makes a fixed number of guesses. For each it returns the probability of every COCO class
(the last is "nothing"), and a box: centre x, centre y, width and height, as shares of the picture.
"""

import keras
import numpy as np
from keras import KerasTensor, layers

from .blocks import Tensors, add_table, attention, dense, layer_norm, loaded, projections
from .published import DETR_SIZE, IMAGENET_MEAN, IMAGENET_STD

HEADS = 8
EPSILON = 1e-5
STAGE_STRIDES = {"layer1": 1, "layer2": 2, "layer3": 2, "layer4": 2}


def detr(tensors: Tensors, name: str) -> keras.Model:
    width, height = DETR_SIZE
    body = tensors.under("model")
    pixels = keras.Input((height, width, 3))
    scaled = layers.Normalization(
        mean=[255 * m for m in IMAGENET_MEAN], variance=[(255 * s) ** 2 for s in IMAGENET_STD]
    )
    grid = _resnet(scaled(pixels), body.under("backbone.conv_encoder.model"))
    grid = _convolution(grid, body["input_projection.weight"], body["input_projection.bias"])
    positions = _sine_table(*grid.shape[1:])
    cells = layers.Reshape(positions.shape)(grid)  # (batch, cells, channels)
    for block in body.numbered("encoder.layers"):
        cells = _feed_forward(_attend_to_self(cells, positions, block), block)
    guesses = _decoder(cells, positions, body)  # (batch, guesses, channels)

    classes = dense(guesses, tensors.under("class_labels_classifier"), "softmax")
    boxes = guesses
    for layer, activation in zip(tensors.numbered("bbox_predictor.layers"), ("relu", "relu", "sigmoid"), strict=True):
        boxes = dense(boxes, layer, activation)
    return keras.Model(pixels, [classes, boxes], name=name)


def _resnet(pixels: KerasTensor, tensors: Tensors) -> KerasTensor:
    grid = _normed_convolution(pixels, tensors, "conv1", "bn1", 2, "relu")
    grid = layers.MaxPooling2D(3, 2)(layers.ZeroPadding2D(1)(grid))  # nothing is below zero after the ReLU
    for stage, stride in STAGE_STRIDES.items():
        for index, block in enumerate(tensors.numbered(stage)):
            grid = _bottleneck(grid, block, stride if index == 0 else 1)
    return grid


def _bottleneck(grid: KerasTensor, tensors: Tensors, stride: int) -> KerasTensor:
    branch = _normed_convolution(grid, tensors, "conv1", "bn1", 1, "relu")
    branch = _normed_convolution(branch, tensors, "conv2", "bn2", stride, "relu")
    branch = _normed_convolution(branch, tensors, "conv3", "bn3", 1)
    if tensors.under("downsample"):
        grid = _normed_convolution(grid, tensors, "downsample.0", "downsample.1", stride)
    return layers.ReLU()(layers.Add()([grid, branch]))


def _normed_convolution(
    grid: KerasTensor, tensors: Tensors, convolution: str, norm: str, stride: int, activation: str | None = None
) -> KerasTensor:
    """A frozen batch normalisation only scales and shifts, which the convolution before it can do for nothing."""
    factor = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + EPSILON)
    weight = tensors[f"{convolution}.weight"] * factor[:, None, None, None]
    bias = tensors[f"{norm}.bias"] - tensors[f"{norm}.running_mean"] * factor
    return _convolution(grid, weight, bias, stride, activation)


def _convolution(
    grid: KerasTensor, weight: np.ndarray, bias: np.ndarray, stride: int = 1, activation: str | None = None
) -> KerasTensor:
    side = weight.shape[-1]
    if stride > 1 and side > 1:  # PyTorch pads both edges alike, where a strided "same" favours the far one
        grid = layers.ZeroPadding2D(side // 2)(grid)
    padding = "same" if stride == 1 else "valid"
    layer = layers.Conv2D(len(bias), side, stride, padding, activation=activation, kernel_initializer="zeros")
    return loaded(layer, [weight.transpose(2, 3, 1, 0), bias], grid)


def _sine_table(rows: int, columns: int, channels: int) -> np.ndarray:
    """Where each cell is: half of the channels are waves down the picture, and half are waves across it."""
    turns = np.moveaxis(np.indices((rows, columns)) + 1, 0, -1) / (rows, columns)  # (rows, columns, 2)
    waves = channels // 4
    angles = 2 * np.pi * turns[..., None] / 10_000 ** (np.arange(waves) / waves)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(rows * columns, channels)


def _decoder(cells: KerasTensor, positions: np.ndarray, tensors: Tensors) -> KerasTensor:
    questions = tensors["query_position_embeddings.weight"]
    positioned_cells = add_table(cells, positions)
    # The guesses start as zeros. Stock layers can only make those by padding something and cutting it off.
    guesses = layers.Cropping1D((len(positions), 0))(layers.ZeroPadding1D((0, len(questions)))(cells))
    for block in tensors.numbered("decoder.layers"):
        guesses = _attend_to_self(guesses, questions, block)
        guesses = _attend(guesses, add_table(guesses, questions), cells, positioned_cells, block, "encoder_attn")
        guesses = _feed_forward(guesses, block)
    return layer_norm(guesses, tensors.under("decoder.layernorm"), EPSILON)


def _attend_to_self(tokens: KerasTensor, positions: np.ndarray, block: Tensors) -> KerasTensor:
    placed = add_table(tokens, positions)
    return _attend(tokens, placed, tokens, placed, block, "self_attn")


def _attend(
    tokens: KerasTensor, query: KerasTensor, value: KerasTensor, key: KerasTensor, block: Tensors, name: str
) -> KerasTensor:
    parts = projections(block.under(name), ("q_proj", "k_proj", "v_proj", "out_proj"))
    attended = attention(query, value, key, parts, HEADS)
    return layer_norm(layers.Add()([tokens, attended]), block.under(f"{name}_layer_norm"), EPSILON)


def _feed_forward(tokens: KerasTensor, block: Tensors) -> KerasTensor:
    change = dense(dense(tokens, block.under("fc1"), "relu"), block.under("fc2"))
    return layer_norm(layers.Add()([tokens, change]), block.under("final_layer_norm"), EPSILON)
