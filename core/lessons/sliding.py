"""A window that slides over a grid: convolution and pooling."""

import numpy as np

VERTICAL_EDGES = np.array([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]])
KERNELS = {
    "Vertical edges": VERTICAL_EDGES,
    "Horizontal edges": VERTICAL_EDGES.T,
    "Blur": np.array([[0.1, 0.1, 0.1], [0.1, 0.2, 0.1], [0.1, 0.1, 0.1]]),
    "Sharpen": np.array([[0.0, -1, 0], [-1, 5, -1], [0, -1, 0]]),
}


def output_size(size: int, window: int, stride: int = 1, padding: int = 0) -> int:
    return (size + 2 * padding - window) // stride + 1


def unreached(size: int, window: int, stride: int = 1, padding: int = 0) -> int:
    """How many rows at the bottom, and columns at the right, are left over after the last step."""
    return (size + 2 * padding - window) % stride


def padded(grid: np.ndarray, padding: int) -> np.ndarray:
    return np.pad(grid, padding)


def windows(grid: np.ndarray, window: int, stride: int = 1) -> np.ndarray:
    """What is under the window at each stop: (rows, columns, window, window)."""
    return np.lib.stride_tricks.sliding_window_view(grid, (window, window))[::stride, ::stride]


def products(grid: np.ndarray, kernel: np.ndarray, stride: int = 1, padding: int = 0) -> np.ndarray:
    """At each stop, each number times the weight that lies on it. As in every network, the kernel is not flipped."""
    return np.asarray(windows(padded(grid, padding), len(kernel), stride) * kernel)


def convolve(grid: np.ndarray, kernel: np.ndarray, bias: float = 0, stride: int = 1, padding: int = 0) -> np.ndarray:
    return np.asarray(products(grid, kernel, stride, padding).sum(axis=(2, 3)) + bias)


def max_pool(grid: np.ndarray, window: int, stride: int) -> np.ndarray:
    return np.asarray(windows(grid, window, stride).max(axis=(2, 3)))


def global_max(grid: np.ndarray) -> float:
    return float(max_pool(grid, len(grid), 1)[0, 0])
