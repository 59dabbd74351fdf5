"""True copies of a picture, and different photos that look like copies."""

import numpy as np
from PIL import Image, ImageDraw, ImageOps

WINGS = {
    "delta": [(0.5, 0), (-0.8, 0.6), (-0.8, -0.6)],
    "straight": [(0.25, 1), (0.05, 1), (0.05, -1), (0.25, -1)],
    "swept": [(0.4, 0), (-0.4, 0.85), (-0.55, 0.85), (-0.05, 0), (-0.55, -0.85), (-0.4, -0.85)],
}
BODY = [(1, 0), (0.6, 0.08), (-1, 0.07), (-1, -0.07), (0.6, -0.08)]


def resized(image, random):
    scale = random.uniform(0.4, 0.8)
    return image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS)


def cut(image, left, top, right, bottom):
    return image.crop(np.round(np.array([left, top, 1 - right, 1 - bottom]) * (image.size * 2)).astype(int).tolist())


def watermarked(image, random):
    """White words in a corner, faint ones across the middle, or a caption on a black bar."""
    layer, (width, height) = Image.new("RGBA", image.size), image.size
    draw, kind = ImageDraw.Draw(layer), random.integers(3)
    if kind == 0:
        draw.text((0.97 * width, 0.96 * height), "© A. Spotter", "white", anchor="rs", font_size=width / 16)
    elif kind == 1:
        draw.text((width / 2, height / 2), "STOCK PHOTO", (255, 255, 255, 110), anchor="mm", font_size=width / 9)
    else:
        draw.rectangle((0, 0.93 * height, width, height), "black")
        draw.text((4, 0.965 * height), "Copyright A. Spotter", "white", anchor="lm", font_size=height / 20)
    return Image.alpha_composite(image.convert("RGBA"), layer).convert("RGB")


# Each makes a copy from a picture and a random generator, and says at which JPEG quality to save it.
COPIES = {
    "resized": (resized, 85),
    "saved again": (lambda image, random: image, 40),
    "mirrored": (lambda image, random: ImageOps.mirror(image), 85),
    "cut evenly": (lambda image, random: cut(image, *[0.05] * 4), 85),
    "cut from one side": (lambda image, random: cut(image, *random.permutation([0.1, 0, 0, 0])), 85),
    "watermarked": (watermarked, 85),
}


def with_aircraft(ground, seed, share, wing):
    """A dark aircraft that is `share` of the picture wide, somewhere near its middle."""
    random, image = np.random.default_rng(seed), ground.copy()
    middle, turn = random.uniform(0.33, 0.67, 2) * image.size, random.uniform(0, 2 * np.pi)
    axes = share * image.width / 2 * np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    for shape in (WINGS[wing], BODY):
        ImageDraw.Draw(image).polygon((middle + np.array(shape) @ axes).ravel().tolist(), fill=(45, 50, 60))
    return image


def with_noise(image, seed):
    noise = np.random.default_rng(seed).normal(0, 3, np.shape(image))
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))


def airliner(seed):
    """Always the same type in the same place on the same sky. Only the fin's colour and the title differ."""
    random, image = np.random.default_rng(seed), Image.new("RGB", (450, 300), (105, 140, 190))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((20, 150, 430, 190), 20, fill=(235, 235, 235))
    draw.polygon([(340, 150), (400, 80), (425, 80), (410, 150)], fill=tuple(random.integers(0, 255, 3).tolist()))
    draw.ellipse((160, 185, 205, 207), fill=(50, 50, 50))
    draw.text((80, 158), "".join(random.choice(list("ABCDEFGHKLMNOPRSTU"), 7)), (20, 20, 90), font_size=18)
    return image
