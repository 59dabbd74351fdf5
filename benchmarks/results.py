"""How long Results takes to draw for a large model, in Chromium: `python -m benchmarks.results`."""

import shutil
import statistics
import time
from collections.abc import Callable

from playwright.sync_api import sync_playwright

from benchmarks.harness import data, temporary_home
from tests.support.browser import Visit
from tests.support.made_up import made_up_model, random_answers

CLASSES, TESTED, TAUGHT = 90, 8000, 29_000  # the size of the Kaggle military aircraft crops
REPEATS = 5
ROWS = f"tbody tr:nth-child({CLASSES})"
# Asked at every frame: is that in the matrix, and are both galleries of photos there?
DRAWN = """(selector) => document.querySelectorAll(".photos").length === 2
  && [...document.querySelectorAll(".stBidiComponent *")].some((host) => host.shadowRoot?.querySelector(selector))"""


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
