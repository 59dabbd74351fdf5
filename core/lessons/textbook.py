"""The worked examples that courses use. Only their inputs are here: the lessons compute the answers."""

import numpy as np

COUNTING = np.arange(1.0, 17).reshape(4, 4)
SLIDES = ((7, 3, 1, 0), (7, 3, 2, 0), (7, 3, 1, 1))  # input size, window, stride and padding
SHARING = (32, 5)  # picture size and field
MIXED_SIGNS = np.array([[2.0, -3, 4], [-1, 0, 5], [3, -2, -4]])
SMALL_MAP = np.array([[0.1, 0.5, 0.3], [0.7, 0.2, 0.4], [0.8, 0.6, 0.9]])
