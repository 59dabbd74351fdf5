"""A photo with the model's findings drawn on it, as JPEG."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..media.photos import Photo, jpeg
from .answer import Aircraft, Verdict

WIDTH = 900
CHOSEN, OTHER = "#F08A24", "#1F62D0"


def with_boxes(photo: Photo, aircraft: Sequence[Aircraft], chosen: int) -> bytes:
    scale = WIDTH / max(photo.size)
    image = photo.image.resize([max(1, round(scale * side)) for side in photo.size], Image.Resampling.BICUBIC)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(24)
    for index in sorted(range(len(aircraft)), key=lambda index: index == chosen):
        guess, colour = aircraft[index].guess, CHOSEN if index == chosen else OTHER
        left, top, right, bottom = (scale * edge for edge in aircraft[index].box)
        draw.rounded_rectangle((left, top, right, bottom), 4, outline=colour, width=4 if index == chosen else 3)
        name = {Verdict.SURE: guess.predicted, Verdict.UNSURE: f"{guess.predicted}?"}.get(guess.verdict, "?")
        label = f"{index + 1}  {name}" if len(aircraft) > 1 else name
        width = draw.textlength(label, font) + 12
        x, y = min(left, image.width - width), max(top - 30, 0)
        draw.rounded_rectangle((x, y, x + width, y + 30), 4, fill=colour)
        draw.text((x + 6, y + 15), label, "black" if index == chosen else "white", font, anchor="lm")
    return jpeg(image, WIDTH)


def with_heat(image: Image.Image, heat: np.ndarray) -> bytes:
    """What mattered glows and the rest is dimmed, so that brightness alone tells them apart."""
    scale = WIDTH / max(image.size)
    image = image.resize([max(1, round(scale * side)) for side in image.size], Image.Resampling.BICUBIC)
    strength = np.asarray(Image.fromarray(heat / max(heat.max(), 1e-6)).resize(image.size)).clip(0, 1)[..., None]
    lit = np.asarray(image) * (0.35 + 0.65 * np.sqrt(strength))
    return jpeg(Image.fromarray((lit + 0.45 * strength * ((255, 170, 20) - lit)).astype(np.uint8)), WIDTH)
