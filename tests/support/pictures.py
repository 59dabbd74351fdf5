"""Generated pictures for the tests."""

import io

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageDraw


def reference_picture(width, height):
    """Waves under a dark cross. Plain arithmetic, so that it is the same with every library version."""
    y, x = np.mgrid[:height, :width] / np.array([height, width])[:, None, None]
    pixels = np.stack([120 + 90 * np.sin(9 * x + 3 * y), 150 + 80 * np.cos(14 * y * x), 255 - 130 * y], axis=-1)
    pixels[(abs(y - 0.5 - 0.2 * (x - 0.5)) < 0.04) & (abs(x - 0.5) < 0.35)] = 60
    pixels[(abs(x - 0.5 + 0.4 * abs(y - 0.5)) < 0.05) & (abs(y - 0.5) < 0.3)] = 90
    return pixels.round().astype(np.uint8)


def scene(seed, colour=(200, 40, 40), size=(96, 72)):
    """Random blobs around one colour: no two seeds look alike, and even a tiny network can tell colours apart."""
    random = np.random.default_rng(seed)
    image = Image.new("RGB", size, colour)
    draw = ImageDraw.Draw(image)
    for _ in range(14):
        x, y = random.random(2) * size
        r = random.uniform(0.08, 0.25) * size[0]
        shade = np.clip(np.add(colour, random.integers(-70, 70)), 0, 255)
        draw.ellipse((x - r, y - r, x + r, y + r), fill=tuple(int(level) for level in shade))
    return image


def encoded(image, format="JPEG", **options):
    buffer = io.BytesIO()
    if (
        format == "HEIF"
    ):  # it is not registered with Pillow, so that the tests show that the decoder needs no such thing
        pillow_heif.from_pillow(image).save(buffer, **options)
    else:
        image.save(buffer, format, **options)
    return buffer.getvalue()


def write_classes(root, counts, first_seed=0):
    """A folder of `scene` photos for each class, each class in its own colour."""
    colours = [(200, 40, 40), (40, 180, 60), (50, 60, 210), (210, 200, 50), (150, 60, 190), (60, 190, 200)]
    for index, (name, count) in enumerate(counts.items()):
        (root / name).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            seed = first_seed + 1000 * index + number
            scene(seed, colours[index % len(colours)]).save(root / name / f"photo{seed}.jpg")
    return root


def shot(seed, second, camera="R5", colour=(200, 40, 40)):
    """A `scene` as a camera would save it, at that second of a minute."""
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = camera
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2026:07:18 14:00:{second:02}"
    return encoded(scene(seed, colour), exif=exif)
