"""A second view of a training photo: mirrored, cut closer, coarser and in other colours."""

import hashlib

import numpy as np
from PIL import Image, ImageOps

from ..networks.published import SIDE

MOST_CUT = 0.08  # from each side
COARSEST = 0.43  # of the pixels across


def augment(image: Image.Image, seed: str) -> Image.Image:
    """Always the same for one seed, so that its embedding can be cached."""
    random = np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))
    left, top, right, bottom = random.uniform(0, MOST_CUT, 4)
    box = (left * image.width, top * image.height, (1 - right) * image.width, (1 - bottom) * image.height)
    side = round(SIDE * COARSEST ** random.random())
    levels = np.asarray(ImageOps.mirror(image).resize((side, side), box=box), np.float32)
    mixing = (np.eye(3) + random.normal(0, 0.22, (3, 3))) * random.uniform(0.5, 1.1)
    tint = levels.mean() + random.normal(0, 20) + random.normal(0, 14, 3)
    mixed = np.einsum("yxc,cd->yxd", levels - levels.mean(), mixing) + tint
    return Image.fromarray(mixed.clip(0, 255).astype(np.uint8))
