"""Progress in a terminal, a log or a notebook. It goes to standard error, and users' text is never read as markup."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from ..progress import OnProgress, quietly

REDRAW = 0.2  # seconds
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress_bar(wanted: bool = True) -> AbstractContextManager[OnProgress]:
    if not wanted:
        return nullcontext(quietly)
    return _in_notebook() if messages.is_jupyter else _in_terminal()


@contextmanager
def _in_terminal() -> Iterator[OnProgress]:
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


@contextmanager
def _in_notebook() -> Iterator[OnProgress]:
    """Rich's own bar would need ipywidgets there."""
    from IPython.display import display

    place, drawn = display({"text/html": ""}, raw=True, display_id=True), 0.0

    def show(message: str, done: float, total: float) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > REDRAW:
            drawn, amount = time.monotonic(), f' value="{done / total:.3f}"' if total else ""
            place.update({"text/html": f"<progress{amount}></progress> {escape(message)}"}, raw=True)

    try:
        yield show
    finally:
        place.update({"text/html": ""}, raw=True)
