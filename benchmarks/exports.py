"""Whether each export, run by its own script without this package, agrees with the app: `python -m benchmarks.exports`.

It trains each recipe on `jets`, which for `classic` takes most of an hour unless --epochs cuts it short.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.harness import data, temporary_home
from core import words
from core.datasets.dataset import open_dataset
from core.exchange import export, usage
from core.models import library
from core.models.model import Model
from core.progress import quietly
from core.training.recipes import RECIPES
from core.training.start import start_training
from tests.support.exports import run_script, whole_photo_guesses


def rows(model: Model, photos: Path, suffixes: Sequence[str]) -> Iterator[str]:
    assert model.card.training
    guesses, peak = whole_photo_guesses(model, photos), [0]

    def watch_memory(*_: object) -> None:
        with suppress(psutil.Error):
            peak.extend(child.memory_info().rss for child in psutil.Process().children())

    for suffix in suffixes:
        peak[:] = [0]
        with tempfile.TemporaryDirectory() as folder:
            file, _, script = export.export(model.card.id, Path(folder, f"model{suffix}"), watch_memory)
            size, answers = file.stat().st_size, run_script(script, list(guesses))
        pairs = [(guess, name) for guess, (name, _) in zip(guesses.values(), answers, strict=True)]
        sure = [guess.predicted == name for guess, name in pairs if guess.verdict == "sure"]
        every = [guess.predicted == name for guess, name in pairs]
        cells = [model.card.training.settings.recipe, suffix, _share(sure), _share(every)]
        yield f"| {' | '.join(cells)} | {words.size(size)} | {words.size(max(peak))} |"


def _share(agreed: list[bool]) -> str:
    return f"{sum(agreed)} of {len(agreed)} ({sum(agreed) / len(agreed):.1%})" if agreed else "none to compare"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--formats", nargs="+", choices=usage.RUNTIMES, default=list(usage.RUNTIMES))
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--batch_size", type=int)
    options = parser.parse_args()
    jets = data() / "jets"
    print("| Recipe | Format | Agrees where the app is sure | Agrees on all | File | Memory to export |")
    print("|---|---|---|---|---|---|")
    with temporary_home():
        for key in options.recipes:
            settings = RECIPES[key].settings(epochs=options.epochs, batch_size=options.batch_size)
            model = library.load(start_training(open_dataset(jets), settings).wait(quietly))
            for row in rows(model, jets / "test", options.formats):
                print(row, flush=True)


if __name__ == "__main__":
    main()
