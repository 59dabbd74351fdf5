"""The names of what networks return."""

from enum import StrEnum


class Output(StrEnum):
    POOLED = "pooled"  # the publisher's vector for the whole photo
    GRID = "grid"  # a vector for each part of the photo: (rows, columns, channels)
    EARLY = "early"  # a vector from a slightly earlier block, which keeps detail that the last blocks discard
    TOKENS = "tokens"  # what goes into the last block, to fine-tune that on
    TUNED = "tuned"  # the pooled vector from a fine-tuned copy of the last block
    CLASSES = "classes"  # for each of a detector's guesses, the probability of every class
    BOXES = "boxes"  # and its centre x, centre y, width and height, as shares of the picture


CONVOLUTIONAL = (Output.POOLED, Output.GRID)
TRANSFORMER = (Output.POOLED, Output.GRID, Output.EARLY)
VECTORS = (Output.POOLED, Output.EARLY, Output.TUNED)  # the outputs that make up an embedding
