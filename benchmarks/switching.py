"""Changing the model on Identify, for 1,000 photos that have been identified: `python -m benchmarks.switching`."""

import shutil

from benchmarks.harness import data, heading, open_app, row, seconds, temporary_home
from core import api
from tests.support.browser import Visit

PHOTOS = 1000
# The close-up's bars name other classes, every row is there, and nothing is at work.
ANSWERED = """([before, photos]) => ![undefined, before].includes(document.querySelector('.shares')?.innerText)
  && document.querySelector('.stPagination, [data-testid=stPagination]')?.innerText.includes(photos / 200)
  && !document.querySelector('[data-testid=stProgress]')
  && document.querySelector('[data-testid=stApp]').dataset.testScriptState == 'notRunning'"""


def answered_after(visit: Visit, label: str, option: str) -> float:
    """From the click on the option."""
    page = visit.page
    page.wait_for_timeout(1000)
    before, box = page.locator(".shares").inner_text(), page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    (choice := page.get_by_role("option", name=option).last).wait_for()
    return seconds(
        lambda: choice.dispatch_event("click"),
        lambda: page.wait_for_function(ANSWERED, arg=[before, PHOTOS], polling=20),
    )


def main() -> None:
    with temporary_home() as home:
        (folder := home / "card").mkdir()
        for number, photo in enumerate(sorted((data() / "jets").glob("*/*/*"))[:PHOTOS]):
            shutil.copyfile(photo, folder / f"{number}{photo.suffix}")
        api.train(data() / "jets", name="Second", seed=1, progress=False)
        api.train(data() / "jets", name="First", progress=False)
        with open_app() as visit:
            visit.page.set_default_timeout(900_000)
            visit.page.goto("/")
            visit.see("A folder").click()
            first = seconds(
                lambda: visit.type("Path of a folder of photos", str(folder)),
                lambda: visit.see("Finding each aircraft").wait_for(state="detached"),
            )
            times = {"Another model of `jets`": answered_after(visit, "Model", "Second")}
            times["The ready-made model"] = answered_after(visit, "Model", "Ready-made")
            visit.press("Narrow it down")
            times["Narrowing it to one group"] = answered_after(visit, "Groups", "Airliners")
    heading(f"{PHOTOS:,} photos, with the finder", "Until the page shows every answer", "Of the first time")
    for what, taken in times.items():
        row(what, f"{taken:.2f} s", f"1/{first / taken:.0f}")


if __name__ == "__main__":
    main()
