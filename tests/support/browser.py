"""The app on a free port, with a page of Chromium pointed at it."""

import base64
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from playwright.sync_api import Browser, Locator, Playwright

ROOT = Path(__file__).parents[2]
PATIENCE = 120_000  # milliseconds

POINTS = "(document.querySelector('.live-chart')?.data?.[1]?.x.length ?? 0)"  # on the validation curve
DROP = """(zone, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, content] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
  }
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def chromium_program() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def launch_chromium(playwright: Playwright) -> Browser:
    fake_camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return playwright.chromium.launch(executable_path=chromium_program(), args=fake_camera)


class Visit:
    def __init__(self, chromium: Browser, checkout: Path = ROOT) -> None:
        self.checkout = checkout
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.page = chromium.new_page(base_url=f"http://127.0.0.1:{self.port}", viewport={"width": 1440, "height": 900})
        self.page.set_default_timeout(PATIENCE)
        self.start_server()

    def start_server(self) -> None:
        self.launched = time.monotonic()
        command = [sys.executable, "-m", "core.cli", "--port", str(self.port), "--no-browser"]
        self.server = subprocess.Popen(command, cwd=self.checkout)
        while self.server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        raise RuntimeError("The app did not start.")

    def stop_server(self) -> None:
        self.server.kill()
        self.server.wait()

    def close(self) -> None:
        self.page.close()
        self.stop_server()

    def press(self, name: str) -> None:
        self.page.get_by_role("button").filter(has=self.page.get_by_text(name, exact=True), visible=True).first.click()

    def see(self, text: str) -> Locator:
        found = self.page.get_by_text(text).filter(visible=True).first
        found.wait_for()
        return found

    def type(self, label: str, text: str) -> None:
        box = self.page.get_by_label(label, exact=True).first
        box.fill(text)
        box.press("Enter")

    def choose(self, label: str, option: str) -> None:
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()

    def table(self) -> list[list[str]]:
        """The rows in view of the first table, from the copy that it keeps for screen readers."""
        rows = self.page.locator("table[role=grid]").first.locator("tbody tr")
        return [
            [cell for cell in row.locator("td").all_text_contents() if not cell.startswith("data:")]
            for row in rows.all()
        ]

    def drop(self, files: list[tuple[str, bytes]], zone: int = 0) -> None:
        packed = [(name, base64.b64encode(content).decode()) for name, content in files]
        self.page.get_by_test_id("stFileUploaderDropzone").nth(zone).evaluate(DROP, packed)
