"""Copies that are caught, false ones, and the cost: `python -m benchmarks.copies [CHECKOUT_OF_AN_EARLIER_RELEASE]`."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.harness import command, data, heading, row, seconds, temporary_home
from benchmarks.scale import SIZES, generate
from core import api
from core.datasets.dataset import open_dataset
from core.exchange import sharing
from core.media import photos
from core.media.files import File
from core.media.selection import photos_at
from core.models import library
from core.progress import quietly
from core.recognition.identification import Identification
from core.storage import caches
from core.storage.workspace import discard
from tests.support.browser import ROOT
from tests.support.copies import COPIES, WINGS, with_aircraft, with_noise
from tests.support.pictures import scene

SETS = ("side-views", "jets", "civil", "warbirds.zip", "scraped", "military/dataset", "cifar10.zip")
COUNT = 200


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, temporary_home():
        yield Path(folder).resolve()


def everything_in(root: Path) -> pd.DataFrame:
    dataset = open_dataset(root)
    return pd.concat([dataset.examples, dataset.left_out]).drop_duplicates("file")


def write_copies(originals: list[File], folder: Path) -> dict[str, str]:
    """One copy of each, as `<position>.jpg`. Returns the kind of each, by that name."""
    folder.mkdir(parents=True)
    random, kinds = np.random.default_rng(0), {}
    for number, (file, (kind, (make, quality))) in enumerate(zip(originals, cycle(COPIES.items()))):
        make(photos.decode(file, None).image, random).save(folder / f"{number}.jpg", quality=quality)
        kinds[f"{number}.jpg"] = kind
    return kinds


def some_of(table: pd.DataFrame) -> list[File]:
    return table.drop_duplicates("digest").sort_values("digest")["source"].head(COUNT).tolist()


def by_kind(kinds: dict[str, str], is_caught: dict[str, bool]) -> list[str]:
    made, caught = Counter(kinds.values()), Counter(kind for name, kind in kinds.items() if is_caught[name])
    return [f"{caught.total()} of {made.total()}", *(f"{caught[kind]} of {made[kind]}" for kind in COPIES)]


def in_datasets() -> None:
    heading("Set", "Photos", "Copies in it, exact ones aside", "Added copies caught", *COPIES)
    for name in SETS:
        with scratch() as root:
            table = everything_in(data() / name).drop_duplicates("digest")
            kinds = write_copies(originals := some_of(table), root / "copies")
            (root / "originals").mkdir()
            for number, file in enumerate(originals):
                (root / f"originals/{number}.jpg").write_bytes(file.read())
            sets = everything_in(root).set_index("file")["near_copy"]
            is_caught = {file: sets[f"copies/{file}"] == sets[f"originals/{file}"] for file in kinds}
            row(f"`{name}`", len(table), table["near_copy"].duplicated().sum(), *by_kind(kinds, is_caught))


def in_identify(name: str, recipe: str) -> None:
    heading(
        f"`{recipe}` on `{name}`: its photos are",
        "Test photos called learned",
        "Again, cached (s)",
        "Copies called learned",
        *COPIES,
    )
    with scratch() as root:
        model = library.load(api.train(data() / name, recipe=recipe, progress=False).card.id)
        table = library.examples(model.card.id)
        kinds = write_copies(some_of(table[table["split"] != "test"]), root / "copies")
        others = photos_at(data() / name / "test")
        for where in ("at hand", "gone", "never on this computer"):
            if where != "at hand":
                sharing.write(model.card, root / "shared", False, quietly)
                model = library.load(sharing.read(root / "shared", "", quietly))
                discard(caches.RESEMBLANCES.file)
            if where == "never on this computer":
                discard(caches.SKETCHES.file)
            wrong = sum(answer.learned for answer in Identification(model, others, False).run())
            answers = Identification(model, entries := photos_at(root / "copies"), False).run()
            is_caught = {entry.file.name: answer.learned for entry, answer in zip(entries, answers, strict=True)}
            again = seconds(Identification(model, [*others, *entries], False).run)
            row(where, f"{wrong} of {len(others)}", f"{again:.2f}", *by_kind(kinds, is_caught))


def generate_alike(root: Path, count: int) -> None:
    """A fixed camera: one background, and another aircraft each time."""
    ground = scene(0, (110, 155, 215), (300, 200))
    for number, wing in zip(range(count), cycle(WINGS)):
        (root / wing).mkdir(exist_ok=True)
        with_noise(with_aircraft(ground, number, 0.15, wing), number).save(root / wing / f"{number}.jpg")


def inspect(root: Path, checkout: Path) -> str:
    with temporary_home():
        before = psutil.Process().cpu_times()
        taken = seconds(partial(command, "inspect", "--dataset", root, checkout=checkout))
        after = psutil.Process().cpu_times()
    return f"{taken:.1f} s ({sum(after[2:4]) - sum(before[2:4]):.1f} s of CPU)"


def speed(sizes: list[int], earlier: Path | None) -> None:
    checkouts = [ROOT, earlier] if earlier else [ROOT]
    heading("`inspect` of", "Photos", *["Now", "Before"][: len(checkouts)])
    for what, write in (("Generated crops", generate), ("A fixed camera", generate_alike)):
        for count in sizes:
            with scratch() as root:
                write(root, count)
                row(what, f"{count:,}", *(inspect(root, checkout) for checkout in checkouts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", nargs="?", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=list(SIZES))
    parser.add_argument("--only", choices=("datasets", "identify", "speed"))
    asked = parser.parse_args()
    if asked.only in (None, "datasets"):
        in_datasets()
    if asked.only in (None, "identify"):
        in_identify("side-views", "quick")
        in_identify("civil", "standard")
    if asked.only in (None, "speed"):
        speed(asked.sizes, asked.earlier)


if __name__ == "__main__":
    main()
