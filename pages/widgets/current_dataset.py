"""The dataset that the user is working on, opened in the background and shared by the pages."""

from pathlib import Path

import streamlit as st

from core.datasets import builtin, opening, record
from core.datasets.dataset import Dataset
from core.datasets.listing import resolve
from pages.widgets import notices

CHOSEN = "dataset"  # a path, or the name of a built-in set


def choose(text: str) -> None:
    st.session_state[CHOSEN] = text if text in builtin.NAMES else str(resolve(text))
    opening.forget()


def chosen() -> str | None:
    if CHOSEN not in st.session_state and (recent := record.recent()):
        st.session_state[CHOSEN] = str(recent[0])
    return st.session_state.get(CHOSEN)


def refresh(root: Path) -> None:
    choose(str(root))


def practice_button(primary: bool = False) -> None:
    st.button(
        "Use the practice set",
        icon=":material/draw:",
        type="primary" if primary else "secondary",
        on_click=choose,
        args=(builtin.PRACTICE,),
    )


def opened() -> Dataset:
    """The chosen dataset. Until it is open, or if it cannot be, the page says so and goes no further."""
    task = opening.opening(st.session_state[CHOSEN]).task
    if not notices.finished(task, patience=1):
        st.stop()
    if task.error:
        notices.error(task.error)
        st.button("Try again", on_click=opening.forget)
        st.stop()
    return task.result()
