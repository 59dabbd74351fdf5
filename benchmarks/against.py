"""The main job beside an earlier release, in one run: `python -m benchmarks.against CHECKOUT_OF_THAT_RELEASE`."""

import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import command, data, heading, open_app, row, seconds, temporary_home
from core import api
from tests.support.browser import ROOT

Measured = tuple[float, float, str]  # seconds to train, seconds for the F-16 report, and the two scores


def on_the_command_line(checkout: Path) -> Measured:
    printed = []
    report = ("identify", data() / "f16-report", "--model", "jets", "--expect", "F16")
    trained = seconds(lambda: printed.append(command("train", "--dataset", data() / "jets", checkout=checkout)))
    reported = seconds(lambda: printed.append(command(*report, checkout=checkout)))
    return trained, reported, f"{printed[0]['right']}, {printed[1]['correct']}"


def on_the_page(checkout: Path) -> Measured:
    with open_app(checkout) as visit:
        page = visit.page
        page.goto("/photos")
        visit.type("Path of a folder or zip", str(data() / "jets"))
        trained = seconds(
            lambda: visit.press("Next: train"), lambda: visit.press("Train"), lambda: visit.see("Right on")
        )
        right = visit.see("Right on").inner_text().split()[2]
        visit.press("Identify photos")
        visit.see("A folder").click()
        page.wait_for_timeout(5000)  # a worker is getting ready for the next run
        reported = seconds(
            lambda: visit.type("Path of a folder of photos", str(data() / "f16-report")),
            lambda: visit.see("Finding each aircraft").wait_for(state="detached"),
        )
        visit.choose("Check the answers", "These should all be F16")
        return trained, reported, f"{right}, {page.get_by_test_id('stMetricValue').nth(1).inner_text()}"


def from_python() -> Measured:
    models, reports = [], []
    trained = seconds(lambda: models.append(api.train(data() / "jets", progress=False)))
    reported = seconds(lambda: reports.append(models[0].report(data() / "f16-report", expect="F16", progress=False)))
    assert models[0].card.training and reports[0].totals
    return trained, reported, f"{models[0].card.training.right}, {reports[0].totals.correct}"


def afresh(measure: Callable[..., Measured], *checkout: Path) -> Measured:
    with temporary_home():
        return measure(*checkout)


def main(earlier: Path) -> None:
    heading("Through", "Training", "The F-16 report, with the finder", "Right of each, now", "Before")
    command_line = afresh(on_the_command_line, earlier)
    for what, before, now in (
        ("The command line", command_line, afresh(on_the_command_line, ROOT)),
        ("Python, against the earlier command line", command_line, afresh(from_python)),
        ("The page", afresh(on_the_page, earlier), afresh(on_the_page, ROOT)),
    ):
        times = (f"{new:.0f} s, {new / old:.2f}×" for new, old in zip(now[:2], before[:2], strict=True))
        row(what, *times, now[2], before[2])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
