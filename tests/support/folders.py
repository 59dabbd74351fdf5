"""Small datasets, written as a list of paths. A photo's name says what it shows."""

from pathlib import Path

from PIL import Image

from core.datasets.dataset import open_dataset
from tests.support.pictures import scene

CLASSES = ("F16", "F22", "SR71")


def write(root, pattern, count=4, start=0, classes=CLASSES, change=lambda image: image):
    """`pattern` may use {c} for the class, {i} for the number in it, and {n} for a number of the photo's own."""
    written = []
    for k, c in enumerate(classes):
        for i in range(start, start + count):
            name = pattern.format(c=c, i=i, n=100 * k + i)
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            change(scene(100 * k + i, (60 + 50 * k, 120, 200 - 50 * k), (100, 80))).save(root / name)
            written.append((name, k, c, i))
    return written


def put(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, "utf-8")


def mask(image):
    return image.convert("L").point(lambda level: 255 * (level < 110))


def textured(image):
    """More like a photograph than a `scene`, whose few flat colours are those of a mask."""
    return Image.blend(image, Image.linear_gradient("L").resize(image.size).convert("RGB"), 0.35)


def sizes(root):
    return open_dataset(root).counts.sum(axis=1).to_dict()


def labels(root):
    return open_dataset(root).examples.set_index("file")["label"].to_dict()


def as_written(written):
    return {name: c for name, _, c, _ in written}


def reasons(root):
    return open_dataset(root).skipped.set_index("file")["reason"].to_dict()


def voc(name, label):
    box = "<bndbox><xmin>5</xmin><ymin>5</ymin><xmax>60</xmax><ymax>50</ymax></bndbox>"
    return f"<annotation><filename>{Path(name).name}</filename><object><name>{label}</name>{box}</object></annotation>"
