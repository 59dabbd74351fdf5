"""Few photos, lopsided classes, other photos and hard conditions, on `jets`: `python -m benchmarks.hard_cases`."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import command, data, heading, row, temporary_home, with_margin
from core.background.threads import in_order
from core.media import photos
from core.media.files import File
from core.models import library
from core.models.model import Model
from core.recognition.answer import guess_image
from core.reports import conditions
from core.reports.results import Score, results
from core.storage import workspace
from tests.support.halves import in_tuning_half

DRAWS = 5
LOPSIDED = (2, 2, 3, 3, 5, 5, 8, 12, 20, 30, 40, 60, 60, 60)
RARE = 5


def trained(dataset: Path, recipe: str = "standard") -> Model:
    return library.load(library.find(command("train", "--dataset", dataset, "--recipe", recipe)["name"]).id)


def subset(name: str, counts: Sequence[int], seed: int, named: bool = True) -> Path:
    """All the test photos, and for each class that many training photos."""
    root, random = workspace.home("subsets", f"{name}-{seed}"), np.random.default_rng(seed)
    for number, (folder, count) in enumerate(zip(sorted((data() / "jets/train").iterdir()), counts, strict=True)):
        taught = sorted(folder.iterdir())
        parts = {"train": [taught[i] for i in random.permutation(len(taught))[:count]]}
        for part, files in (parts | {"test": list((data() / "jets/test" / folder.name).iterdir())}).items():
            (target := root / part / (folder.name if named else f"class {number}")).mkdir(parents=True)
            for file in files:
                shutil.copyfile(file, target / file.name)
    return root


def over_draws(what: str, shares: Sequence[float]) -> None:
    row(what, f"{np.mean(shares):.1%}, from {min(shares):.1%} to {max(shares):.1%} in {len(shares)} draws")


def few_and_lopsided() -> None:
    for what, named in (("named", True), ("numbered", False)):
        models = (trained(subset(what, [5] * len(LOPSIDED), seed, named)) for seed in range(DRAWS))
        over_draws(f"`standard`, 5 photos a class, {what} classes", [results(m.card).score.share for m in models])
    overall, rare = [], []
    for seed in range(DRAWS):
        counts = np.random.default_rng(seed).permutation(LOPSIDED)
        tested = results(trained(subset("lopsided", counts.tolist(), seed, named=False)).card)
        right = tested.photos["correct"]
        overall.append(right.mean())
        rare.append(right[counts[tested.photos["truth"]] <= RARE].mean())
    over_draws("`standard`, 2 to 60 photos a class, numbered classes", overall)
    over_draws(f"The same, on classes of up to {RARE} photos", rare)


def hits(
    model: Model, files: list[Path], change: Callable[[Image.Image], Image.Image] = lambda image: image
) -> np.ndarray:
    def is_right(file: Path) -> bool:
        return guess_image(model, change(photos.decode(File.at(file)).image)).predicted == file.parent.name

    return np.array(list(in_order(is_right, files)))


def unlike_the_training_photos(recipe: str) -> None:
    model = trained(data() / "jets", recipe)
    crops = [file for file in sorted((data() / "military/crop").glob("*/*")) if file.parent.name in model.card.classes]
    right, tuning = hits(model, crops), np.array([in_tuning_half(file) for file in crops])
    scores = [Score(int(some.sum()), len(some)) for some in (right, right[tuning], right[~tuning])]
    row(f"`{recipe}` on `military/crop`", f"{with_margin(scores[0])}; tuning half {scores[1]}, other half {scores[2]}")
    tested = results(model.card).photos
    files, before = [Path(file.location) for file in tested["source"]], tested["correct"].to_numpy()
    for change in (conditions.desert_paint, conditions.vapour):
        lost = before.astype(int) - hits(model, files, change)
        margin = 196 * lost.std() / len(lost) ** 0.5
        row(
            f"`{recipe}`, drop under {change.__name__.replace('_', ' ')}",
            f"{100 * lost.mean():.1f} ± {margin:.1f} points",
        )


def main() -> None:
    heading("What", "Measured")
    with temporary_home():
        for recipe in ("standard", "thorough"):
            unlike_the_training_photos(recipe)
        few_and_lopsided()


if __name__ == "__main__":
    main()
