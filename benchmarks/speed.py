"""How near the networks come to the processor's limit, and what decoding costs: `python -m benchmarks.speed`."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import keras
import numpy as np
import pillow_heif
from PIL import Image

from benchmarks.harness import data, heading, row, seconds, temporary_home
from core.background.threads import in_order
from core.datasets.survey import survey
from core.embeddings.example import Example
from core.media import photos
from core.media.files import File
from core.media.listing import list_files
from core.networks import convert
from core.networks.published import DINOV2_BASE, DINOV2_SMALL, SIDE, SIGLIP, SIGLIP_LARGE
from core.networks.runtime import converted_file, runner
from core.storage import workspace

# Blocks, tokens and width.
TRANSFORMERS = {
    SIGLIP: (12, 196, 768),
    SIGLIP_LARGE: (24, 256, 1024),
    DINOV2_SMALL: (12, 257, 384),
    DINOV2_BASE: (12, 257, 768),
}
ROWS, WIDTH, PRODUCTS = 256, 2048, 8
TWELVE_MEGAPIXELS = (4032, 3024)


def each(work: Callable[[], object], times: int = 40) -> float:
    """Seconds for one, with all cores at work as they are in a run."""

    def many(count: int) -> None:
        list(in_order(lambda _: work(), range(count)))

    many(4)
    return min(seconds(partial(many, times)) for _ in range(2)) / times


def matrix_rate() -> float:
    """Operations a second on nothing but large int8 matrix products, on the same runtime."""
    layers = [keras.layers.Dense(WIDTH, use_bias=False) for _ in range(PRODUCTS)]
    with workspace.scratch() as folder:
        convert.convert(lambda: keras.Sequential([keras.Input((ROWS, WIDTH)), *layers]), folder / "net", "int8")
        taken = each(partial(runner(folder / "net"), np.random.default_rng(0).normal(size=(ROWS, WIDTH))))
    return 2 * PRODUCTS * ROWS * WIDTH**2 / taken


def decoding(photo: Path, copies: int = 12) -> tuple[float, float]:
    """Seconds for one photo, in the dataset check and then in training."""
    for number in range(copies):
        shutil.copy(photo, workspace.home("photos") / f"{number}{photo.suffix}")
    entries, file = list_files(workspace.home("photos")).photos, File.at(photo)
    return seconds(partial(survey, entries)) / copies, each(Example(file, file.digest()).pixels)


def main() -> None:
    limit, pixels = matrix_rate(), np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3))
    heading("What", "A photo", "Operations a second", "Of the int8 matrix rate")
    row("int8 matrix products", "", f"{limit / 1e9:,.0f} G", "")
    for network, (blocks, tokens, width) in TRANSFORMERS.items():
        convert.prepare(network)
        taken = each(partial(runner(converted_file(network)), pixels))
        rate = blocks * 2 * tokens * (12 * width**2 + 2 * tokens * width) / taken
        row(network.title, f"{1000 * taken:.0f} ms", f"{rate / 1e9:,.0f} G", f"{rate / limit:.0%}")
    pillow_heif.register_heif_opener()  # to write one
    scene = photos.decode(File.at(min((data() / "military/dataset").glob("*.jpg"))), 2000).image
    large = scene.resize(TWELVE_MEGAPIXELS, Image.Resampling.BICUBIC)
    heading("12 megapixels", "The dataset check", "Reading it for training")
    for suffix, options in (("jpg", {}), ("webp", {}), ("heic", {"enc_params": {"preset": "ultrafast"}})):
        with temporary_home() as home:
            large.save(photo := home / f"photo.{suffix}", None, quality=80, **options)
            row(suffix, *(f"{1000 * taken:.0f} ms" for taken in decoding(photo)))


if __name__ == "__main__":
    main()
