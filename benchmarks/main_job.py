"""Training and identifying on `jets`, on the page: `python -m benchmarks.main_job`."""

import time

from benchmarks.harness import command, data, heading, open_app, row, seconds, temporary_home
from core.networks import readiness
from core.networks.published import NETWORKS
from core.progress import quietly
from tests.support.browser import Visit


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
    with temporary_home():
        with open_app() as visit:
            on_the_page(visit)
        report = command("identify", data() / "f16-report", "--model", "jets", "--expect", "F16")
    row("The F-16 report", f"{report['correct']} of {report['images']}")


if __name__ == "__main__":
    main()
