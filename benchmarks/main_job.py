"""Training and identifying on `jets`, against the classic recipe: `python -m benchmarks.main_job`."""

import time

from benchmarks.browser import Visit
from benchmarks.harness import PeakMemory, command, data, heading, open_app, row, seconds, temporary_home
from core.datasets.dataset import open_dataset
from core.networks.published import NETWORKS
from core.progress import quietly
from core.recognition import readiness
from core.training.recipes import CLASSIC
from core.training.start import history, start_training


def on_the_command_line(recipe: str) -> float:
    with temporary_home():
        started = time.monotonic()
        with PeakMemory() as memory:
            trained = command("train", "--dataset", data() / "jets", "--recipe", recipe)
        taken = time.monotonic() - started
        report = command("identify", data() / "f16-report", "--model", trained["name"], "--expect", "F16")
    row(
        f"`{recipe}`: right on `jets/test`",
        f"{trained['right']} of {trained['tested']} ({trained['test_accuracy']:.1%})",
    )
    row(f"`{recipe}`: the F-16 report", f"{report['correct']} of {report['images']}")
    row(f"`{recipe}`: command to saved model", f"{taken:.0f} s, {memory.gigabytes:.1f} GB")
    return taken


def classic() -> float:
    """Two epochs are timed; the whole run is taken as the first plus 19 times the second."""
    with temporary_home(), PeakMemory() as memory:
        started, ends = time.monotonic(), list[float]()
        for status in start_training(open_dataset(data() / "jets"), CLASSIC.settings(epochs=2)).watch():
            ends += [time.monotonic()] * (len(history(status)) - len(ends))
    first, second = ends[0] - started, ends[1] - ends[0]
    row("`classic`: first epoch, second epoch", f"{first:.0f} s, {second:.0f} s, {memory.gigabytes:.1f} GB")
    return first + 19 * second


def on_the_page(visit: Visit) -> None:
    page = visit.page
    page.goto("/")
    visit.see("Identify this")
    row("Launch to the first page, drawn", f"{time.monotonic() - visit.launched:.1f} s")
    page.goto("/photos")
    visit.type("Path of a folder or zip", str(data() / "jets"))
    visit.press("Next: train")
    point = page.locator(".live-chart .js-line").first
    visit.see("Recipe")
    taken = seconds(lambda: visit.press("Train"), lambda: point.wait_for(state="attached"))
    row("Train, pressed as the page opens, to the first chart point", f"{taken:.1f} s")
    visit.see("Right on")
    row(
        "Training again, pressed at once",
        f"{seconds(lambda: visit.press('Train'), lambda: visit.see('“jets 2”')):.1f} s",
    )
    page.wait_for_timeout(8000)
    row(
        "Training again, after a pause", f"{seconds(lambda: visit.press('Train'), lambda: visit.see('“jets 3”')):.1f} s"
    )
    visit.press("Identify photos")
    visit.see("Find each aircraft").click()
    page.wait_for_timeout(5000)
    files, rows = sorted((data() / "f16-report").iterdir()), page.locator('table[aria-rowcount="67"]')
    taken = seconds(
        lambda: page.locator("input[type=file]").set_input_files(files), lambda: rows.wait_for(state="attached")
    )
    row("The 66 photos, uploaded and taken whole", f"{taken:.1f} s")


def main() -> None:
    readiness.make_ready(NETWORKS.values(), quietly)
    heading("What", "Measured")
    with temporary_home(), open_app() as visit:
        on_the_page(visit)
    standard, quick, whole = on_the_command_line("standard"), on_the_command_line("quick"), classic()
    row(
        "`classic`, 20 epochs, extrapolated",
        f"{whole / 60:.0f} min: {whole / standard:.0f}× `standard`, {whole / quick:.0f}× `quick`",
    )


if __name__ == "__main__":
    main()
