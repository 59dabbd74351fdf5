"""How long Results takes to draw for a large model, in Chromium: `python -m benchmarks.results`."""

import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.browser import Visit
from benchmarks.harness import data, temporary_home
from core import workspace
from core.datasets.layouts import TEST, TRAIN
from core.datasets.split import Plan
from core.files import File
from core.models import library
from core.models.card import Card, Epoch, Training
from core.models.head import Head, softmax
from core.models.model import Memory, Model
from core.training.recipes import QUICK

CLASSES, TESTED, TAUGHT = 90, 8000, 29_000  # the size of the Kaggle military aircraft crops
REPEATS = 5
ROWS = f"tbody tr:nth-child({CLASSES})"
# Asked at every frame: is that in the matrix, and are both galleries of photos there?
DRAWN = """(selector) => document.querySelectorAll(".photos").length === 2
  && [...document.querySelectorAll(".stBidiComponent *")].some((host) => host.shadowRoot?.querySelector(selector))"""


def made_up_model(
    classes: Sequence[str], truth: np.ndarray, shares: np.ndarray, photos: Sequence[Path], taught: int = 0
) -> Card:
    """Save a model that gave these test answers. It has no real weights: it is only for drawing results."""
    targets = np.concatenate([truth, np.arange(taught) % len(classes)]).astype(int)
    files = [(file := File.at(path), file.digest()) for path in photos]
    rows = [
        (
            f"{n:032x}",
            files[n % len(files)][1],
            files[n % len(files)][0].name,
            files[n % len(files)][0],
            classes[target],
        )
        for n, target in enumerate(targets)
    ]
    table = pd.DataFrame(rows, columns=["id", "digest", "file", "source", "label"])
    table = table.assign(box=None, split=[TEST] * len(truth) + [TRAIN] * taught)
    history = [Epoch(n, taught, 0.003, 1 / n, 1 - 0.5 / n, 0.3 + 1 / n, 0.8 - 0.5 / n, True) for n in range(1, 31)]
    right = int((shares.argmax(axis=1) == truth).sum())
    run = Training("", "made up", Plan(), QUICK.defaults, history, 60, right, len(truth), len(truth), False)
    card = Card(workspace.new_id(), "Made up", datetime.now().astimezone().isoformat(), list(classes), [], training=run)
    head = Head(((np.zeros((1, len(classes))), np.zeros(len(classes))),))
    model = Model(card, (), head, Memory(np.empty((0, 1)), np.empty(0, int)))
    return library.save(model, table, np.arange(len(truth)), shares)


def random_answers(classes: int, photos: int) -> tuple[np.ndarray, np.ndarray]:
    """True classes, and probabilities that are right about three times in four."""
    random = np.random.default_rng(0)
    truth, logits = random.integers(classes, size=photos), random.normal(size=(photos, classes))
    logits[np.arange(photos), truth] += 0.72 * np.log(classes)
    logits[np.arange(photos), truth ^ 1 if classes % 2 == 0 else truth] += 1  # each class has a look-alike
    return truth, softmax(3 * logits)


def main() -> None:
    photos = sorted((data() / "military/crop").glob("*/*.jpg"))
    times: dict[str, list[float]] = {}

    def timed(what: str, act: Callable[[], object], selector: str) -> None:
        start = time.monotonic()
        act()
        visit.page.wait_for_function(DRAWN, arg=selector)
        times.setdefault(what, []).append(time.monotonic() - start)

    with temporary_home(), sync_playwright() as playwright:
        made_up_model([f"Type {n}" for n in range(CLASSES)], *random_answers(CLASSES, TESTED), photos, TAUGHT)
        visit = Visit(playwright.chromium.launch(executable_path=shutil.which("chromium")))
        page = visit.page
        try:
            page.goto("/models")
            for repeat in range(1 + REPEATS):
                visit.see("Your models")
                page.wait_for_timeout(1000)
                link = page.get_by_role("link", name="Results")
                timed("Results, again" if repeat else "Results, first after a start", link.click, ".matrix")
                page.wait_for_timeout(500)
                timed(f"Matrix of all {CLASSES} classes", page.get_by_text(f"All {CLASSES}").click, ROWS)
                cell = page.locator(".miss button").nth(repeat)
                timed(
                    "Photos behind a cell", cell.click, f'[data-cell="{cell.get_attribute("data-cell")}"][aria-pressed]'
                )
                page.get_by_role("link", name="Models").click()
        finally:
            visit.close()
    print(f"| {CLASSES} classes, {TESTED:,} test photos | Median | Slowest |\n|---|---|---|")
    for what, seconds in times.items():
        print(f"| {what} | {statistics.median(seconds):.2f} s | {max(seconds):.2f} s |")


if __name__ == "__main__":
    main()
