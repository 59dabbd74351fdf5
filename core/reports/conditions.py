"""Hard conditions, simulated on a photo. They use no network, so every model faces the very same pictures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageFilter, ImageOps

SANDS = np.array([(214, 184, 136), (166, 118, 72), (128, 116, 74)])
MASK_SIDE = 96
FAR = 0.3  # of its size
TILT = 35  # degrees


@dataclass(frozen=True)
class Condition:
    key: str
    title: str
    remedy: str
    apply: Callable[[Image.Image], Image.Image]


def desert_paint(image: Image.Image) -> Image.Image:
    """Patches of sand and brown over the subject, keeping its light and shade."""
    mask, light = _subject(image), np.asarray(image.convert("L"), np.float32)
    usual = np.average(light, weights=np.asarray(mask) + 1e-3)
    paint = SANDS[np.digitize(_clouds(image.size, 14), (0.5, 0.72))] * ((light + 25) / (usual + 25))[..., None] ** 0.8
    return Image.composite(_picture(paint), image, mask)


def no_colour(image: Image.Image) -> Image.Image:
    return image.convert("L").convert("RGB")


def vapour(image: Image.Image) -> Image.Image:
    """Haze over everything, and a ragged cloud around the middle."""
    y, x = _places(image.size)
    cloud = np.exp(-((((x - 0.12) / 0.36) ** 2 + (y / 0.6) ** 2) ** 1.5)) * (0.65 + 0.5 * _clouds(image.size, 20))
    white = (0.3 + 0.65 * cloud.clip(0, 1))[..., None]
    return _picture(np.asarray(image) * (1 - white) + 240 * white)


def blur(image: Image.Image) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(max(image.size) / 110))


def low_light(image: Image.Image) -> Image.Image:
    """Dark, bluish and grainy."""
    grain = np.random.default_rng(0).normal(0, 7, (image.height, image.width, 3))
    return _picture((np.asarray(image) / 255) ** 1.4 * (58, 62, 76) + grain)


def far_away(image: Image.Image) -> Image.Image:
    small = image.resize((max(1, round(image.width * FAR)), max(1, round(image.height * FAR))))
    return _surrounded(small, image.size)


def tilt(image: Image.Image) -> Image.Image:
    """Turned on a larger canvas, so that neither nose nor tail is cut off."""
    width, height = image.rotate(TILT, expand=True).size
    side = width + height
    turned = _surrounded(image, (side, side)).rotate(TILT, Image.Resampling.BICUBIC)
    width, height = (round(0.85 * length) or 1 for length in (width, height))
    return turned.crop(((side - width) // 2, (side - height) // 2, (side + width) // 2, (side + height) // 2))


CONDITIONS = (
    Condition("desert", "Desert paint", "Add photos in other colours and paint schemes.", desert_paint),
    Condition("grey", "No colour", "It leans on colour. Add black-and-white photos.", no_colour),
    Condition("vapour", "Vapour or haze", "Add photos with vapour, smoke or mist.", vapour),
    Condition("blur", "Blur", "Use sharp photos, or add blurred ones to learn from.", blur),
    Condition("dark", "Low light", "Add photos from dusk and night.", low_light),
    Condition("far", "Small far subject", "Crop closely before you ask, or add distant photos.", far_away),
    Condition("tilt", "Tilt", "Add photos at steep angles.", tilt),
)


def _picture(levels: np.ndarray) -> Image.Image:
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def _places(size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's and each column's place, from -1 to 1."""
    return np.linspace(-1, 1, size[1])[:, None], np.linspace(-1, 1, size[0])[None]


def _clouds(size: tuple[int, int], across: int) -> np.ndarray:
    """Smooth noise, from about 0 to 1."""
    coarse = np.random.default_rng(0).random((across * size[1] // max(size) + 1, across), np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC))


def _subject(image: Image.Image) -> Image.Image:
    """A rough mask: what is near the middle, and unlike the colours at the photo's edge."""
    from scipy.spatial import KDTree

    colours = np.asarray(image.resize((MASK_SIDE, MASK_SIDE)).convert("YCbCr")) * (1.0, 2.5, 2.5)
    edge = np.concatenate([colours[1], colours[-2], colours[:, 1], colours[:, -2]])
    y, x = _places((MASK_SIDE, MASK_SIDE))
    unlike = KDTree(edge).query(colours, [16])[0][..., 0] * np.exp(-(x**2) - 1.5 * y**2)
    mask = _picture(255.0 * (unlike > 0.3 * np.quantile(unlike, 0.97)))
    for step in (ImageFilter.MaxFilter(3), ImageFilter.MinFilter(3), ImageFilter.MedianFilter(3)):
        mask = mask.filter(step)
    return mask.resize(image.size, Image.Resampling.BICUBIC)


def _surrounded(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """In the middle of a larger picture, made by smearing its edges outwards."""
    left, top = (size[0] - image.width) // 2, (size[1] - image.height) // 2
    room = ((top, size[1] - image.height - top), (left, size[0] - image.width - left), (0, 0))
    smeared = Image.fromarray(np.pad(np.asarray(image), room, "edge"))
    canvas = smeared.resize((10, 10), Image.Resampling.BOX).resize(size, Image.Resampling.BICUBIC)
    fade = max(1, min(image.size) // 30)
    inner = Image.new("L", (max(1, image.width - 2 * fade), max(1, image.height - 2 * fade)), 255)
    mask = ImageOps.expand(inner, fade).resize(image.size).filter(ImageFilter.GaussianBlur(fade / 2))
    canvas.paste(image, (left, top), mask)
    return canvas
