"""The small CNN on cifar10.zip, from the command to the saved model: `python -m benchmarks.small_cnn`."""

import subprocess
import sys
import time
from collections.abc import Iterable

from benchmarks.harness import data, temporary_home
from core.datasets.layouts import TEST
from core.media.files import File
from core.models import library
from core.models.card import best_epoch
from core.models.model import Model
from core.recognition.answer import answer_photo
from tests.support.browser import ROOT

IMAGENET_DOGS = range(151, 269)


def dogs_named(model: Model, files: Iterable[File]) -> str:
    guesses = [guess for file in files if (guess := answer_photo(model, file).guess)]
    right = sum(guess.predicted == "dog" and guess.verdict != "unfamiliar" for guess in guesses)
    return f"{right} of {len(guesses)} ({sum(guess.verdict == 'unfamiliar' for guess in guesses)} unfamiliar)"


def main() -> None:
    with temporary_home():
        started = time.monotonic()
        options = ["--dataset", str(data() / "cifar10.zip"), "--recipe", "small-cnn"]
        subprocess.run([sys.executable, "-m", "core.cli", "train", *options], cwd=ROOT, check=True, stdout=sys.stderr)
        seconds = time.monotonic() - started
        model = library.load(library.cards()[0].id)
        run, examples = model.card.training, library.examples(model.card.id)
        best = best_epoch(run.history) if run else None
        assert run and best
        small = examples.loc[(examples["split"] == TEST) & (examples["label"] == "dog"), "source"]
        everyday = [p for p in (data() / "not-aircraft").glob("*-*.jpg") if int(p.name.split("-")[0]) in IMAGENET_DOGS]
        rows = {
            "From the command to the saved model": f"{seconds:.0f} s",
            "Right on validation pictures": f"{best.validation_accuracy:.1%}",
            "Right on test pictures": f"{run.right} of {run.tested} ({run.accuracy:.1%})",
            "Test dogs that Identify names as dogs": dogs_named(model, small),
            "Full-size dog photos that it names as dogs": dogs_named(model, map(File.at, everyday)),
        }
    print("| small-cnn on cifar10.zip | Measured |\n|---|---|")
    for what, measured in rows.items():
        print(f"| {what} | {measured} |")


if __name__ == "__main__":
    main()
