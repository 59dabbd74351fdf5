"""The ready-made model, the finder, verdicts and heat maps: `python -m benchmarks.recognition`."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.harness import command, data, heading, row, temporary_home
from core.embeddings.embedding import embed_image
from core.media import photos
from core.media.files import File
from core.media.photos import Box
from core.media.selection import photos_at
from core.models import library
from core.models.model import Model
from core.models.ready_made import ready_made
from core.networks.published import SIDE
from core.recognition import explain
from core.recognition.answer import Answer, Guess
from core.recognition.identification import Identification
from tests.support.halves import in_tuning_half

Answers = dict[Path, Answer]
PATCH = 16


def identify(model: Model, folder: str, find: bool) -> Answers:
    entries = photos_at(data() / folder)
    return dict(
        zip((Path(entry.file.location) for entry in entries), Identification(model, entries, find).run(), strict=True)
    )


def share(what: str, outcomes: Iterable[tuple[Path, bool]]) -> None:
    table = pd.DataFrame([(in_tuning_half(file), hit) for file, hit in outcomes], columns=["tuning", "hit"])
    halves = (table["hit"][table["tuning"]], table["hit"][~table["tuning"]], table["hit"])
    row(what, *(f"{hits.sum()} of {len(hits)} ({hits.mean():.1%})" for hits in halves))


def guesses(what: str, answers: Answers, test: Callable[[Path, Guess], bool]) -> None:
    share(what, ((file, test(file, answer.guess)) for file, answer in answers.items() if answer.guess))


def is_right(file: Path, guess: Guess) -> bool:
    if file.parent.name == "dataset":
        return guess.predicted == true_boxes(file)[0][0]
    return guess.predicted == ("F16" if file.parent.name == "f16-report" else file.parent.name)


def true_boxes(file: Path) -> list[tuple[str, Box]]:
    """Largest first."""
    table = pd.read_csv(file.with_suffix(".csv"))
    boxes = [(name, tuple(box)) for name, *box in table[["class", "xmin", "ymin", "xmax", "ymax"]].to_numpy().tolist()]
    return sorted(boxes, key=lambda pair: -area(pair[1]))


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(first: Box, second: Box) -> float:
    shared = area(
        (max(first[0], second[0]), max(first[1], second[1]), min(first[2], second[2]), min(first[3], second[3]))
    )
    return shared / (area(first) + area(second) - shared)


def finding(answers: Answers) -> None:
    found, precise = [], []
    for file, answer in answers.items():
        left = [box for _, box in true_boxes(file)]
        for aircraft in answer.aircraft:
            overlaps = [overlap(aircraft.box, box) for box in left]
            precise.append((file, max(overlaps, default=0) >= 0.5))
            if precise[-1][1]:
                left.pop(int(np.argmax(overlaps)))
                found.append((file, True))
        found += [(file, False)] * len(left)
    share("Finder: boxes found in `military/dataset` (IoU 0.5)", found)
    share("Finder: its boxes that are right", precise)


def heat_maps(name: str, model: Model, files: list[Path]) -> None:
    """The random fifth is of scattered 16-pixel patches, which does more harm than one block of that size."""
    random, outcomes, slowest = np.random.default_rng(0), [], 0.0
    for file in files:
        image, started = photos.decode(File.at(file)).image, time.monotonic()
        heat = explain.heat_map(model, image)
        slowest = max(slowest, time.monotonic() - started)
        pixels, answer = photos.squash(image, SIDE), int(model.logits(embed_image(image, model.extractors)).argmax())
        scattered = np.kron(random.random((SIDE // PATCH,) * 2), np.ones((PATCH, PATCH)))
        masks = (rank.ravel().argsort().argsort().reshape(SIDE, SIDE) >= 0.8 * SIDE**2 for rank in (heat, scattered))
        hidden = (embed_image(Image.fromarray(explain.hide(pixels, mask)), model.extractors) for mask in masks)
        hottest, any_fifth = (explain.margin(model.logits(embedding), answer) for embedding in hidden)
        outcomes.append((file, hottest < any_fifth))
    share(f"{name}: heat map beats a random fifth (slowest {slowest:.1f} s)", outcomes)


def unfamiliar(name: str, model: Model, jets_test: Answers) -> None:
    for folder, answers in (("not-aircraft", identify(model, "not-aircraft", True)), ("jets/test", jets_test)):
        guesses(f"{name}: unfamiliar on `{folder}`", answers, lambda _, guess: guess.verdict == "unfamiliar")


def main() -> None:
    sample = sorted((data() / "jets/test").glob("*/*"))[::7]
    with temporary_home():
        heading("What", "Tuning half", "Other half", "All")
        model = ready_made()
        guesses("Ready-made: right on `f16-report`", identify(model, "f16-report", True), is_right)
        guesses("Ready-made: right on `military/crop`, taken whole", identify(model, "military/crop", False), is_right)
        guesses("Ready-made: right on `military/crop`", identify(model, "military/crop", True), is_right)
        started, scenes = time.monotonic(), identify(model, "military/dataset", True)
        each = (time.monotonic() - started) / len(scenes)
        guesses(f"Ready-made: right on the largest in `military/dataset` ({each:.2f} s a photo)", scenes, is_right)
        finding(scenes)
        unfamiliar("Ready-made", model, identify(model, "jets/test", True))
        heat_maps("Ready-made", model, sample)

        model = library.load(library.find(command("train", "--dataset", data() / "jets")["name"]).id)
        for folder in ("f16-report", "jets/test"):
            guesses(f"`jets`: right on `{folder}`, taken whole", identify(model, folder, False), is_right)
            guesses(f"`jets`: right on `{folder}`, with the finder", test := identify(model, folder, True), is_right)
        guesses("`jets`: sure on `jets/test`", test, lambda _, guess: guess.verdict == "sure")
        guesses(
            "`jets`: right when sure",
            {f: a for f, a in test.items() if a.guess and a.guess.verdict == "sure"},
            is_right,
        )
        crops = identify(model, "military/crop", True)
        untaught = {file: answer for file, answer in crops.items() if file.parent.name not in model.card.classes}
        guesses("`jets`: sure on crops of untaught types", untaught, lambda _, guess: guess.verdict == "sure")
        guesses(
            "`jets`: right on crops of its own types", {f: a for f, a in crops.items() if f not in untaught}, is_right
        )
        unfamiliar("`jets`", model, test)
        heat_maps("`jets`", model, sample)


if __name__ == "__main__":
    main()
