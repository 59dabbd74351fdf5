"""Messages and progress. Streamlit reads nearly every label as Markdown, so users' text goes through `plain`."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from core.errors import explain
from core.tasks import Task

REFRESH = 0.5  # seconds between looks at work in progress
WORD_JOINER = "\u2060"  # invisible


def plain(text: object) -> str:
    """Markdown that shows `text` as it is."""
    # Emoji codes, links and arrows are found after escapes are undone, so they need breaking up instead.
    apart = re.sub(r"(:(?=[\w+-]+:|//|material/)|@|www(?=\.)|[-<](?=[->])|[<>~](?==))", rf"\1{WORD_JOINER}", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", apart)


def error(message: object) -> None:
    st.error(plain(message), icon=":material/error:")


def notes(messages: Iterable[str]) -> None:
    for message in messages:
        st.info(plain(message), icon=":material/info:")


def show_failure(failure: Exception) -> bool:
    """In place of a traceback."""
    error(explain(failure))
    return True


def progress(message: str, done: float, total: float) -> None:
    amount = f" · {done / total:.0%}" if total else "…"
    st.progress(min(done / total, 1.0) if total else 0.0, plain(message) + amount)


def finished(task: Task[Any], patience: float = 0.3, meanwhile: Callable[[], None] = lambda: None) -> bool:
    """Whether a task has ended. Until it has, show its progress; when it does, run the page again."""

    @st.fragment(run_every=REFRESH / 2)
    def watch() -> None:
        if task.ended():
            st.rerun()
        progress(*task.progress)
        meanwhile()

    if task.ended(within=patience):
        return True
    watch()
    return False
