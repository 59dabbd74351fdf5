"""What the benchmarks share: the photos, an empty workspace, a stopwatch, a memory gauge and a table."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
from playwright.sync_api import sync_playwright

from core.reports.results import Score
from tests.support.browser import ROOT, Visit, launch_chromium


def data() -> Path:
    if not os.environ.get("PLANESPOTTER_TEST_DATA"):
        sys.exit("Set PLANESPOTTER_TEST_DATA to the folder of real photos.")
    return Path(os.environ["PLANESPOTTER_TEST_DATA"]).resolve()


@contextmanager
def temporary_home() -> Iterator[Path]:
    """The networks stay ready, in the usual cache, but no photo has been read."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        mock.patch.dict(os.environ, PLANESPOTTER_HOME=home),
    ):
        yield Path(home)


@contextmanager
def open_app(checkout: Path = ROOT) -> Iterator[Visit]:
    with sync_playwright() as playwright:
        visit = Visit(launch_chromium(playwright), checkout)
        try:
            yield visit
        finally:
            visit.close()


def command(*arguments: object, checkout: Path = ROOT) -> Any:
    """Run the command line with --json, and return what it printed."""
    return printed_by("core.cli", *arguments, "--json", checkout=checkout)


def printed_by(module: str, *arguments: object, checkout: Path = ROOT) -> Any:
    line = [sys.executable, "-m", module, *map(str, arguments)]
    return json.loads(subprocess.run(line, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout)


def seconds(*steps: Callable[[], object]) -> float:
    started = time.monotonic()
    for step in steps:
        step()
    return time.monotonic() - started


class PeakMemory:
    """The most that a process and its children held at once, in GB."""

    def __init__(self, pid: int | None = None, children: bool = True) -> None:
        """Without a `pid`, this process's children alone."""
        self.gigabytes, self._over = 0.0, threading.Event()
        self._thread = threading.Thread(target=self._watch, args=(pid, children))

    def __enter__(self) -> "PeakMemory":
        self._thread.start()
        return self

    def __exit__(self, *failure: object) -> None:
        self._over.set()
        self._thread.join()

    def _watch(self, pid: int | None, children: bool) -> None:
        while not self._over.wait(0.1):
            with suppress(psutil.Error):
                top = psutil.Process(pid)
                processes = [*([top] if pid else []), *(top.children(recursive=True) if children else [])]
                self.gigabytes = max(self.gigabytes, sum(process.memory_info().rss for process in processes) / 1e9)


def with_margin(score: Score) -> str:
    """The margin is half of Wilson's 95% interval."""
    low, high = score.interval
    return f"{score.share:.1%} ± {50 * (high - low):.1f} ({score})"


def heading(*columns: str) -> None:
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
