"""Backgrounds, and the light that each one casts on the aircraft."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from .mesh import Floats
from .texture import SIDE, colour, mix, noise, patchwork, ramp, smooth


@dataclass(frozen=True)
class Weather:
    zenith: str
    horizon: str
    cloud: str
    cloud_shadow: str
    sunlight: str
    ambient: str
    cover: float  # how far the noise is pushed towards cloud, in deviations
    sun_height: float  # radians


FAIR = (
    Weather("#1f5fb8", "#b5d6f2", "#ffffff", "#a9bcd6", "#fff6e6", "#a9bddb", -0.5, 0.95),
    Weather("#3f86d2", "#d3e6f5", "#ffffff", "#b1c0d4", "#fffaf0", "#b2c2d9", -0.1, 0.8),
    Weather("#123a82", "#8fbdea", "#f6f9ff", "#93acd0", "#ffffff", "#9cb2d8", -0.9, 0.85),
    Weather("#4a7fbd", "#fbe8c8", "#fff5e2", "#9fabc6", "#ffeed2", "#aab6d2", -0.2, 0.6),
)
MOODY = (
    Weather("#3d5a9c", "#ffc88e", "#ffdfba", "#7d80aa", "#ffe0ba", "#a3abd2", -0.1, 0.42),
    Weather("#8795a6", "#d9dfe4", "#e6e9ed", "#8d97a5", "#a09f9b", "#ccd2db", 0.8, 1.1),
    Weather("#84abd0", "#e8ecec", "#fbfaf6", "#c0c9d4", "#dcd7ca", "#bfc9d8", -0.4, 0.8),
    Weather("#28407a", "#f2b9a6", "#f9cfc0", "#6672a3", "#fcd6c2", "#9ca8d4", -0.4, 0.35),
)
# Low, middling and high ground, and how strongly it is divided into fields.
LANDS = (
    ("#2f4f2c", "#5f7f3c", "#b9ad6c", 0.75),
    ("#9a7552", "#bf9c6e", "#dcc59c", 0.0),
    ("#25483a", "#48664a", "#8b9478", 0.0),
    ("#123f63", "#1a5277", "#276a8c", 0.0),
)


def backdrop(weather: Weather, downward: float, size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    """The view behind an aircraft that is seen from `downward` radians above."""
    # Half size is four times cheaper, and the softness reads as a long lens's shallow focus.
    width, height = size[0] // 2, size[1] // 2
    row, column = np.indices((height, width), np.float32).reshape(2, -1)
    x, y = (column - width / 2) / height, (height / 2 - row) / height
    tilt = rng.uniform(-0.2, 0.2)
    rise = y + tilt * x - float(np.clip(downward * 0.8, -0.6, 0.8)) + rng.uniform(-0.05, 0.3)  # 0 on the horizon
    below = rise < 0
    pixels = mix(colour(weather.horizon), colour(weather.zenith), 1 - np.exp(-2.2 * np.maximum(rise, 0) ** 1.1))

    # Clouds and land lie on level planes, so they shrink and fade towards the horizon.
    distance = 1 / (np.abs(rise) + 0.3)
    u = (x - tilt * y) * distance * 60 + rng.uniform(SIDE, 2 * SIDE)
    v = distance * 130 + below * np.float32(200) + rng.uniform(SIDE, 2 * SIDE)
    clear = 1 - np.exp(-3.5 * np.abs(rise))
    if below.any():
        land = _land(u[below], v[below], rng) * mix(colour(weather.sunlight), colour(weather.ambient), 0.3)
        blue = mix(colour(weather.cloud_shadow), colour(weather.zenith), 0.3)
        haze = mix(colour(weather.horizon), blue, 1 - np.exp(7 * rise[below]))
        pixels[:, below] = mix(haze, land, clear[below] * rng.uniform(0.35, 0.7))

    density = smooth(noise(1.75), u, v) + weather.cover + rng.uniform(-0.4, 0.4)
    # A cloud is bright where it thins out towards the top of the picture, which is where the sun is.
    sunward = smooth(noise(2.1), u, v) - smooth(noise(2.1), u + 1.5, v + np.where(below, np.float32(5), np.float32(-5)))
    cloud = mix(colour(weather.cloud_shadow), colour(weather.cloud), ramp(sunward - 0.15 * density, -1.2, 0.6))
    pixels = mix(pixels, cloud, ramp(density, -0.1, rng.uniform(0.7, 1.6)) * clear)

    channels = (pixels.clip(0, 1) * 255).astype(np.uint8).reshape(3, height, width)
    return Image.merge("RGB", [Image.fromarray(channel) for channel in channels]).resize(size, Image.Resampling.BICUBIC)


def _land(u: Floats, v: Floats, rng: np.random.Generator) -> Floats:
    low, middle, high, farmed = LANDS[rng.integers(len(LANDS))]
    altitude = smooth(noise(2.1), v, u)
    # Folding the noise at zero turns its rolling hills into ridges and valleys.
    slope = np.abs(altitude) - np.abs(smooth(noise(2.1), v + 1, u + 1.5))
    fields = smooth(patchwork(), u * 3 + v * 1.5, v * 3 - u * 1.5 + 8 * SIDE)
    level = mix(altitude, fields * 4 - 2, farmed)
    ground = mix(mix(colour(low), colour(middle), ramp(level, -1.6, 0)), colour(high), ramp(level, 0, 2))
    return np.asarray(ground * (1 + slope * 0.7 * (1 - farmed)))
