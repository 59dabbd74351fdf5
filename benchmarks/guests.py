"""A full room, a long day's photos and a first visit: `python -m benchmarks.guests [room|memory|actions]`."""

import base64
import shutil
import sys
from pathlib import Path

import psutil
from PIL import Image
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import sync_playwright

from benchmarks.harness import PeakMemory, data, heading, open_app, row, temporary_home
from core.embeddings import detection
from core.guests.reply import reply_to
from core.media import photos
from core.media.files import File
from core.models.ready_made import ready_made
from core.storage import caches
from tests.support.browser import launch_chromium
from tests.support.show import open_show, phone, send

GUESTS, EACH = 20, 3
PHONE_SIDE = 4032  # 12 megapixels
HOLD = """() => {
  const fetch = window.fetch, released = new Promise((release) => (window.release = release));
  window.fetch = async (...request) => (await released, fetch(...request));
}"""  # until every guest has chosen their photos
SHOWN = """() => [...document.querySelectorAll('img.private')].map((image) => [image.alt, image.src.split(',')[1],
  image.closest('[data-testid=stVerticalBlock]').querySelector('.shares span').textContent])"""


def jets(count: int) -> list[Path]:
    found = sorted(path for path in (data() / "jets").rglob("*") if path.suffix.lower() in photos.SUFFIXES)
    return found[:: len(found) // count][:count]


def as_from_a_phone(path: Path) -> bytes:
    image = photos.decode(File.at(path)).image
    return photos.jpeg(image.resize((PHONE_SIDE, PHONE_SIDE * 3 // 4), Image.Resampling.BILINEAR), PHONE_SIDE)


def room() -> None:
    """Every guest's files have the same names, so that only their content can tell whose they are."""
    contents = [as_from_a_phone(path) for path in jets(GUESTS * EACH)]
    sent = [[(f"IMG_{n}.jpg", contents[guest + n * GUESTS]) for n in range(EACH)] for guest in range(GUESTS)]
    with temporary_home(), open_show() as show, sync_playwright() as playwright, PeakMemory(show.pid) as memory:
        chromium = launch_chromium(playwright)
        pages = [phone(chromium, show.guest_link) for _ in range(GUESTS)]
        for page in pages:
            page.get_by_text("No photo at hand?").wait_for()
        for page, files in zip(pages, sent, strict=True):
            page.evaluate(HOLD)
            send(page, files)
        for page in pages:
            page.evaluate("window.release()")
        for page in pages:
            try:
                page.locator(".shares").nth(EACH - 1).wait_for(timeout=300_000)
            except PlaywrightTimeout:
                print("A guest is left with:", page.inner_text("body"), file=sys.stderr)
        shown = [page.evaluate(SHOWN) for page in pages]
    row("Answers shown", f"{sum(map(len, shown))} of {GUESTS * EACH}")
    own = sum(_alone(*file) in answers for files, answers in zip(sent, shown, strict=True) for file in files)
    row("With the picture and class that the photo gets alone", f"{own} of {GUESTS * EACH}")
    row("The server's peak memory", f"{memory.gigabytes:.2f} GB")


def _alone(name: str, content: bytes) -> list[str]:
    reply = reply_to(File(name, content), ready_made(), find=True)
    assert reply.answer.guess
    return [name, base64.b64encode(reply.marked).decode(), reply.answer.guess.predicted]


def memory() -> None:
    """One page of the ordinary app is given a folder of 100 photos, and then one of 900 others."""
    paths, held = jets(1000), []
    with temporary_home() as home, open_app() as visit:
        visit.page.goto("/")
        visit.see("A folder").click()
        for name, some in (("first", paths[:100]), ("rest", paths[100:])):
            (home / name).mkdir()
            for number, path in enumerate(some):
                shutil.copyfile(path, home / name / f"{number}{path.suffix}")
            visit.type("Path of a folder of photos", str(home / name))
            visit.see("Identifying ·").wait_for(state="hidden", timeout=900_000)
            visit.see("Finding each aircraft ·").wait_for(state="hidden", timeout=900_000)
            visit.page.wait_for_timeout(3000)
            held.append(psutil.Process(visit.server.pid).memory_info().rss / 1e6)
        with caches.DETECTIONS.open(list) as found:
            assert all(found.known([detection.cache_key(File.at(path).digest())]) for path in paths)
    row("Memory after 100 photos, after 1,000", f"{held[0]:.0f} MB, {held[1]:.0f} MB ({held[1] / held[0] - 1:+.1%})")


def actions() -> None:
    """Clicks from an empty workspace, by mouse alone."""
    for goal, end, clicks in (
        ("a first answer", "Show why it says so", ["Identify this"]),
        ("a trained model", "it had never seen", ["Teach it", "Use the practice set", "Next: train", "Train"]),
    ):
        with temporary_home(), open_app() as visit:
            visit.page.goto("/")
            for label in clicks:
                visit.see(label).click() if label == "Teach it" else visit.press(label)
            visit.page.get_by_text(end).first.wait_for(timeout=900_000)
        row(f"Actions from first launch to {goal}", len(clicks))


if __name__ == "__main__":
    heading("Measure", "Result")
    for part in (room, memory, actions):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
