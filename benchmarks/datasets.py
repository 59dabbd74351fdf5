"""Datasets as people have them, wrong labels, and the live camera: `python -m benchmarks.datasets`."""

import shutil
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import command, data, heading, open_app, row, seconds, temporary_home
from core.curation import audit, edits, health
from core.datasets import builtin, record
from core.datasets.dataset import open_dataset
from core.datasets.layouts import TEST
from core.models import library
from core.progress import quietly

SWAPPED, SUSPECTS = 0.05, 0.10
COUNT_ANSWERS = """() => new Promise((done) => {
  let count = 0;
  const draw = CanvasRenderingContext2D.prototype.drawImage;  // a frame is taken only once the last is answered
  CanvasRenderingContext2D.prototype.drawImage = function (...how) { count += 1; draw.apply(this, how); };
  setTimeout(() => done(count / 10), 10000);
})"""


def layouts() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        zipped = Path(shutil.make_archive(f"{scratch}/military", "zip", data(), "military"))
        names = ("military", "military/dataset", "yolo", "scraped", "warbirds.zip", "cifar10.zip")
        for name, path in (("military.zip", zipped), *((name, data() / name) for name in names)):
            trained = command("train", "--dataset", path)
            score = f"right on {trained['right']} of {trained['tested']} ({trained['test_accuracy']:.1%})"
            row(f"`{name}`, no options", f"{len(trained['classes'])} classes, {score}, {trained['seconds']:.0f} s")
            with open_app() as visit:
                visit.page.goto("/photos")
                visit.see("Choose other photos").click()
                visit.type("Path of a folder or zip", str(path))
                visit.press("Next: train")
                next_name = library.free_name(builtin.title(path))
                visit.press("Train")
                visit.see(f"“{next_name}”")
                row("The same, on the page", visit.see("Right on").inner_text())


def swapped_labels(seed: int) -> list[tuple[str, str]]:
    """The swaps are made in a copy of the files. Returns the ids and true classes of the swapped photos."""
    random, true = np.random.default_rng(seed), []
    root = Path(shutil.copytree(data() / "jets", record.folder(data()) / f"jets{seed}", copy_function=shutil.copyfile))
    for folder in root.rglob("*/"):
        folder.chmod(0o755)
    clean = open_dataset(data() / "jets")
    taught = clean.examples[clean.examples["split"] != TEST]
    for example in taught.sample(frac=SWAPPED, random_state=seed).itertuples():
        wrong = random.choice([name for name in clean.classes if name != example.label])
        (root / example.file).rename(root / "train" / wrong / f"swapped {example.Index}.jpg")
        true.append((example.id, example.label))
    dataset = open_dataset(root)
    audit.start(dataset).wait(quietly)
    scores = audit.scores(root)
    assert scores is not None
    caught = health.suspects(dataset.examples, scores).head(round(SUSPECTS * len(taught)))["id"].isin(dict(true)).sum()
    row(
        f"Swapped labels among the top 10% of suspects (seed {seed})",
        f"{caught} of {len(true)} ({caught / len(true):.0%})",
    )
    record.remember(root)
    return true


def on_the_page(true: list[tuple[str, str]]) -> None:
    dataset = open_dataset(record.recent()[0])
    edits.file_under(
        dataset, dataset.examples.assign(wanted=dataset.examples["id"].map(dict(true[:10]))).dropna(subset="wanted")
    )
    with open_app() as visit:
        visit.page.goto("/photos")
        visit.see("Undo")
        visit.page.wait_for_timeout(8000)  # as long as fixing a label or two takes
        taken = seconds(lambda: visit.press("Next: train"), lambda: visit.press("Train"), lambda: visit.see("“jets"))
        row("Ten labels fixed: from Photos to the retrained model", f"{taken:.1f} s")
        visit.press("Identify photos")
        visit.see("Live camera").click()
        visit.page.locator(".shares").wait_for()
        visit.page.wait_for_timeout(5000)
        row("Live camera, `standard` model", f"{visit.page.evaluate(COUNT_ANSWERS):.1f} answers a second")


def main() -> None:
    heading("What", "Measured")
    with temporary_home():
        on_the_page([swapped_labels(seed) for seed in range(3)][-1])
    with temporary_home():
        layouts()


if __name__ == "__main__":
    main()
