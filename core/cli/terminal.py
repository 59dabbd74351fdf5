"""Progress bars and tables. Users' text is never read as markup."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from core.progress import OnProgress

messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A bar on a terminal; in a log, a line for each new step once the work proves slow."""
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal) as bar:
        task, logged, quiet_until = bar.add_task("", total=None), "", time.monotonic() + 2

        def show(message: str, done: float, total: float) -> None:
            nonlocal logged
            if not messages.is_terminal and message != logged and time.monotonic() > quiet_until:
                messages.print(logged := message)
            bar.tasks[0].total = total or None
            bar.update(task, description=message, completed=done)

        yield show


def print_table(table: pd.DataFrame) -> None:
    cells = table.astype(object).where(table.notna(), "").map(lambda cell: "".join(filter(str.isprintable, str(cell))))
    rows = [list(map(str, table.columns)), *cells.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))
