"""Finished pictures, and the folders of them that make up the practice set."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from . import fighters, heavies, straight_wings
from .camera import any_view, clear_view
from .paint import LIVERIES
from .render import render
from .shapes import Aircraft
from .sky import FAIR, MOODY, backdrop


@dataclass(frozen=True)
class Model:
    build: Callable[[], Aircraft]
    famous_liveries: tuple[str, str]  # worn in the spare pictures; training pictures get any paint at all


MODELS = {
    "F16": Model(fighters.f16, ("white and red", "aggressor")),
    "F15": Model(fighters.f15, ("ghost grey", "gunship grey")),
    "F22": Model(fighters.f22, ("ghost grey", "light grey")),
    "EF2000": Model(fighters.ef2000, ("light grey", "black")),
    "A10": Model(straight_wings.a10, ("light grey", "sea camouflage")),
    "SR71": Model(heavies.sr71, ("black", "gunship grey")),
    "B2": Model(heavies.b2, ("gunship grey", "black")),
    "C130": Model(straight_wings.c130, ("blue and gold", "light grey")),
    "B747": Model(heavies.b747, ("white and blue", "white and red")),
    "Spitfire": Model(straight_wings.spitfire, ("woodland", "sea camouflage")),
}
TYPES: tuple[str, ...] = tuple(MODELS)
SIZE = (448, 300)
PHOTOS_PER_TYPE = 40
SPARES_PER_TYPE = 2


def draw(aircraft: str, seed: int, *, flattering: bool = False) -> Image.Image:
    """One RGB picture, the same for the same arguments. A flattering one is close up and in good light."""
    if aircraft not in MODELS:
        raise ValueError(f"There is no drawing of {aircraft!r}. Choose one of: {', '.join(TYPES)}.")
    # The name is part of the seed, or every type's first picture would share one sky and look like a copy.
    rng = np.random.default_rng([seed, *aircraft.encode()])
    view = clear_view(rng) if flattering else any_view(rng)
    skies = FAIR if flattering else FAIR + MOODY
    weather = skies[rng.integers(len(skies))]
    paints = MODELS[aircraft].famous_liveries if flattering else tuple(LIVERIES)
    livery = LIVERIES[paints[seed % 2 if flattering else rng.integers(len(paints))]]
    picture = backdrop(weather, view.elevation, SIZE, rng)
    layer = render(_model(aircraft), livery, view, weather, SIZE, rng, oversample=3 if flattering else 2)
    picture.paste(layer, mask=layer)
    return picture


def write_set(folder: Path, on_progress: Callable[[int, int], None] | None = None) -> None:
    """Fill `folder/photos/<type>` for training and `folder/spare/<type>` for trying the result.

    `on_progress(done, total)` is called from the calling thread.
    """

    def write(aircraft: str, number: int) -> None:
        spare = number > PHOTOS_PER_TYPE
        path = folder / ("spare" if spare else "photos") / aircraft / f"{aircraft}_{number:02d}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        draw(aircraft, number, flattering=spare).save(path, quality=92)

    numbers = range(1, PHOTOS_PER_TYPE + SPARES_PER_TYPE + 1)
    # numpy lets go of the interpreter lock only part of the time, so more threads would just queue for it.
    pool = ThreadPoolExecutor(max_workers=2)
    try:
        jobs = [pool.submit(write, aircraft, number) for aircraft in TYPES for number in numbers]
        for done, job in enumerate(jobs, start=1):
            job.result()
            if on_progress:
                on_progress(done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)  # a full disk or a cancelled page should not wait for the rest


@cache
def _model(aircraft: str) -> Aircraft:
    return MODELS[aircraft].build()
