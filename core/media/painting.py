"""Arrays as pictures, pixel for pixel."""

import base64
import io

import numpy as np
from PIL import Image

BELOW, ZERO, ABOVE, PEAK = (255, 150, 50), (12, 18, 30), (70, 150, 255), (235, 245, 255)


def png_url(pixels: np.ndarray) -> str:
    """A data URL of 0-255 grey or RGB. It is lossless, because these pictures are shown enlarged."""
    buffer = io.BytesIO()
    Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8)).save(buffer, "PNG", compress_level=3)
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def ramp(values: np.ndarray, stops: tuple[float, ...], colours: tuple[tuple[int, int, int], ...]) -> np.ndarray:
    return np.stack([np.interp(values, stops, channel) for channel in zip(*colours, strict=True)], axis=-1)


def glowing(values: np.ndarray, top: float | None = None) -> np.ndarray:
    """A feature map: dark at zero, blue above it and orange below, brightest at `top` (None: near its largest)."""
    sizes = np.abs(values)
    top = top or float(np.quantile(sizes, 0.995, method="lower")) or float(sizes.max()) or 1.0
    return ramp(values / top, (-1, 0, 0.6, 1), (BELOW, ZERO, ABOVE, PEAK))


def filter_strip(kernel: np.ndarray) -> np.ndarray:
    """A first layer's kernel (rows, columns, RGB, filters) as coloured squares side by side. Zero is mid grey."""
    scaled = kernel / (np.abs(kernel).max(axis=(0, 1, 2)) + 1e-12)
    return np.hstack(list(127.5 + 127.5 * np.moveaxis(scaled, -1, 0)))


def folded(vector: np.ndarray) -> np.ndarray:
    """A long list of numbers in rows, as nearly square as it divides."""
    rows = max(count for count in range(1, int(len(vector) ** 0.5) + 1) if len(vector) % count == 0)
    return vector.reshape(rows, -1)


def contours(heights: np.ndarray, bands: int = 14) -> np.ndarray:
    """A landscape in bands, darkest where it is lowest."""
    level = np.floor(bands * np.sqrt((heights - heights.min()) / np.ptp(heights))) / bands
    return ramp(level, (0, 0.5, 1), (ZERO, ABOVE, PEAK))
