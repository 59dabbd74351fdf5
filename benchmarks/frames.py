"""Which frames of a burst look alike: `python -m benchmarks.frames`. Each is a photo, shifted and tilted."""

import numpy as np
from PIL import Image, ImageEnhance

from benchmarks.harness import data, heading, row, temporary_home
from core.curation.frames import ALIKE
from core.datasets.dataset import open_dataset
from core.embeddings.embedding import embed_image
from core.embeddings.example import examples_in
from core.models import ready_made
from core.models.head import unit
from core.networks import readiness
from core.networks.outputs import VECTORS
from core.progress import quietly
from core.training.recipes import QUICK, STANDARD

PHOTOS = 80


def frame(image: Image.Image, random: np.random.Generator) -> Image.Image:
    left, top, right, bottom = random.uniform(0, 0.12, 4) * (*image.size, *image.size)
    tilted = image.rotate(random.uniform(-6, 6), Image.Resampling.BICUBIC)
    cut = tilted.crop((left, top, image.width - right, image.height - bottom))
    return ImageEnhance.Brightness(cut).enhance(random.uniform(0.85, 1.15))


def main() -> None:
    ready, random = ready_made.ready_made(), np.random.default_rng(0)
    models = {"ready-made": (ready.extractors, ready.outputs)}
    models |= {recipe.key: (recipe.frozen, VECTORS) for recipe in (STANDARD, QUICK)}
    for name in ("jets", "civil"):
        heading(name)
        photos = open_dataset(data() / name).part("train").sample(PHOTOS, random_state=0)
        pairs = [[frame(example.image(), random) for _ in range(2)] for example in examples_in(photos)]
        other_class = photos["label"].to_numpy()[:, None] != photos["label"].to_numpy()
        for title, (networks, outputs) in models.items():
            readiness.make_ready(networks, quietly)
            vectors = unit(np.array([[embed_image(one, networks).features(outputs) for one in pair] for pair in pairs]))
            cosines = vectors[:, 0] @ vectors[:, 1].T
            taken = cosines >= ALIKE
            row(
                title, f"{taken.diagonal().mean():.0%} of true frames, {taken[other_class].mean():.2%} of other classes"
            )


if __name__ == "__main__":
    with temporary_home():
        main()
