"""A convolutional network small enough to learn from nothing in minutes, and to be shown whole."""

import keras
from keras import layers

from .published import SIDE

SMALL_SIDE = 32
BLOCKS = ((32, 5, True), (64, 3, True), (64, 3, False), (128, 3, True), (128, 3, False))  # filters, width, pooled


def untrained(name: str, side: int = SIDE) -> keras.Model:
    """0-255 RGB to the global maximum of each of 128 feature maps, and the 4 x 4 maps themselves.

    Its first layer averages the square down to SMALL_SIDE, so the same weights serve any `side` that this divides.
    """
    pixels = keras.Input((side, side, 3))
    x = layers.AveragePooling2D(side // SMALL_SIDE, name="shrink")(pixels)
    x = layers.Rescaling(1 / 64, offset=-2)(x)
    for number, (filters, width, pooled) in enumerate(BLOCKS, 1):
        # Starting faint lets what a filter learns show through the noise that it began as.
        faint = keras.initializers.RandomNormal(stddev=0.02)
        x = layers.Conv2D(filters, width, padding="same", use_bias=False, kernel_initializer=faint)(x)
        if pooled:  # ReLU and max pooling agree in either order, and this way what follows has a quarter of the work
            x = layers.MaxPooling2D()(x)
        x = layers.BatchNormalization(momentum=0.8)(x)
        x = layers.ReLU(name=f"block{number}_relu")(x)
    return keras.Model(pixels, [layers.GlobalMaxPooling2D()(x), x], name=name)
