"""Guest mode on loopback, and phones to visit it with."""

import re
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import Browser, FilePayload, Page

from tests.support.browser import PATIENCE, ROOT


@dataclass(frozen=True)
class Show:
    pid: int
    url: str
    guest_link: str
    presenter_link: str


@contextmanager
def open_show(port: int = 0) -> Iterator[Show]:
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "core.cli", "show", "--host", "127.0.0.1", "--port", str(port), "--no-browser"]
    server = subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True)
    try:
        assert server.stderr
        links = (link for line in server.stderr for link in re.findall(r"http://\S+key=\S+", line))
        show = Show(server.pid, f"http://127.0.0.1:{port}", next(links), next(links))
        threading.Thread(target=sys.stderr.writelines, args=(server.stderr,), daemon=True).start()
        yield show
    finally:
        server.kill()
        server.wait()


def phone(chromium: Browser, link: str) -> Page:
    """Each has cookies of its own."""
    page = chromium.new_page(viewport={"width": 390, "height": 800})
    page.set_default_timeout(PATIENCE)
    page.goto(link)
    return page


def send(page: Page, files: list[tuple[str, bytes]]) -> None:
    page.locator(".photo-picker input[multiple]:enabled").set_input_files(
        [FilePayload(name=name, mimeType="image/jpeg", buffer=content) for name, content in files]
    )
