"""The pictures in the README and the guide, from the practice set: `python -m scripts.make_screenshots`."""

from PIL import Image

from benchmarks.harness import open_app, temporary_home
from tests.support.browser import ROOT, Visit


def save(visit: Visit, name: str, height: int) -> None:
    visit.page.set_viewport_size({"width": 1360, "height": height})
    visit.page.mouse.move(0, 0)
    visit.page.wait_for_timeout(3000)
    visit.page.screenshot(path=(file := ROOT / "docs" / "images" / f"{name}.png"))
    Image.open(file).save(file, optimize=True)


def main() -> None:
    with temporary_home(), open_app() as visit:
        visit.page.goto("/photos")
        visit.press("Use the practice set")
        visit.see("These are drawings")
        save(visit, "photos", 830)
        visit.press("Next: train")
        visit.press("Train")
        visit.see("photos it had never seen (")
        save(visit, "train", 740)
        visit.press("Identify photos")
        visit.press("Try the 20 spare practice drawings")
        visit.see("Finding each aircraft").wait_for(state="detached")
        save(visit, "identify", 900)


if __name__ == "__main__":
    main()
