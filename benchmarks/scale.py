"""The Photos page and `quick` at 4,000 and 40,000 generated photos in 90 classes: `python -m benchmarks.scale`."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import PeakMemory, command, heading, open_app, row, seconds, temporary_home
from core.curation import edits
from core.datasets.dataset import open_dataset
from tests.support.browser import Visit

SIZES, CLASSES = (4_000, 40_000), 90
COPY_EVERY = 50


def generate(root: Path, count: int) -> None:
    """Smooth random pictures the size of a usual Kaggle crop, in lopsided classes, with some near copies."""
    random = np.random.default_rng(0)
    sizes = random.lognormal(0, 0.8, CLASSES)
    for number, label in enumerate(random.choice(CLASSES, count, p=sizes / sizes.sum())):
        (folder := root / f"type {label}").mkdir(parents=True, exist_ok=True)
        picture = Image.fromarray(random.integers(0, 256, (8, 12, 3), np.uint8)).resize(
            (300, 200), Image.Resampling.BICUBIC
        )
        picture.save(folder / f"{number}.jpg")
        if number % COPY_EVERY == 0:
            picture.reduce(2).save(folder / f"{number} again.jpg")


def measure(visit: Visit, root: Path) -> dict[str, float]:
    page, found = visit.page, {}

    def click(text: str, then: Callable[[], object]) -> float:
        page.wait_for_timeout(1500)
        return seconds(lambda: page.get_by_text(text).first.dispatch_event("click"), then)

    def appears(text: str) -> Callable[[], object]:
        return lambda: page.wait_for_function("text => document.body.innerText.includes(text)", arg=text, polling=20)

    page.set_default_timeout(900_000)
    page.goto("/photos")
    visit.see("Photos that you have")
    with PeakMemory(visit.server.pid, children=False) as memory:
        started = time.monotonic()
        found["Class counts (s)"] = seconds(
            lambda: visit.type("Path of a folder or zip", str(root)), appears("90 classes")
        )
        appears("Next: train")()
        found["Full check (s)"] = time.monotonic() - started
        page.wait_for_timeout(10_000)
        clicks = [
            click("Health", appears("Look closer")),
            click("Add photos", appears("New class")),
            click("Map", appears("lay them out")),
            click("Skipped", appears("No file is skipped")),
        ]
        found["Slowest click (s)"] = max(clicks)
    found["The app's memory (GB)"] = memory.gigabytes
    visit.stop_server()
    visit.start_server()
    page.goto("/")
    visit.see("Identify this")
    found["Opening it again, after a restart (s)"] = seconds(
        page.get_by_role("link", name="Photos").first.click, appears("Next: train")
    )
    visit.see("Change the split")
    edits.rename_class(open_dataset(root), "type 1", "renamed")
    visit.press("Scan again")
    visit.see("Undo")
    gone = "() => document.body.innerText.includes('Undone') && document.body.innerText.includes('Next: train')"
    found["Undoing an edit, until the page shows it (s)"] = click(
        "Undo", lambda: page.wait_for_function(gone, polling=20)
    )
    return found


def train(root: Path) -> dict[str, float]:
    with temporary_home(), PeakMemory() as memory:
        taken = seconds(lambda: command("train", "--dataset", root, "--recipe", "quick"))
    return {"`quick`, command to saved model (s)": taken, "Its memory (GB)": memory.gigabytes}


def main() -> None:
    results = []
    for count in SIZES:
        with tempfile.TemporaryDirectory() as scratch, temporary_home():
            generate(Path(scratch), count)
            with open_app() as visit:
                results.append(measure(visit, Path(scratch).resolve()))
            results[-1] |= train(Path(scratch))
    heading("What", *(f"{count:,} photos" for count in SIZES), "Ratio")
    small, large = results
    for what in small:
        row(what, f"{small[what]:.2f}", f"{large[what]:.2f}", f"{large[what] / small[what]:.1f}×")


if __name__ == "__main__":
    main()
