"""The dataset that the user is working on, opened in the background and shared by the pages."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from core import words
from core.datasets import builtin, managed, opening, record
from core.datasets.dataset import Dataset
from core.datasets.layouts.offers import WhichReading
from core.errors import UserError
from core.media.listing import resolve
from pages.parts.shared import notices, work
from pages.parts.shared.readings import offer_cards

CHOSEN = "dataset"  # a path, or the name of a built-in set
PATIENCE = 0.15  # seconds to wait for it before showing progress


def choose(text: str | Path) -> None:
    st.session_state[CHOSEN] = text if text in builtin.NAMES else str(resolve(str(text)))
    st.session_state.pop("section", None)
    opening.forget()


def chosen() -> str | None:
    if CHOSEN not in st.session_state and (recent := record.recent()):
        st.session_state[CHOSEN] = str(recent[0])
    return st.session_state.get(CHOSEN)


def delete(root: Path) -> None:
    opening.forget()
    managed.delete(root)
    del st.session_state[CHOSEN]


def edit(change: Callable[..., object], *arguments: Any) -> None:
    """Make a change, then draw the page again with it."""
    try:
        change(*arguments)
    except UserError as problem:
        notices.error(problem)
    else:
        opening.edited(st.session_state[CHOSEN])
        st.rerun()


def read_as(key: str) -> None:
    st.session_state.pop("section", None)
    edit(record.set_reading, builtin.locate(st.session_state[CHOSEN]), key)


def practice_button(primary: bool = False) -> None:
    st.button(
        "Use the practice set",
        icon=":material/draw:",
        type="primary" if primary else "secondary",
        on_click=choose,
        args=(builtin.PRACTICE,),
    )


def is_asking() -> bool:
    return isinstance(opening.opening(st.session_state[CHOSEN]).failure, WhichReading)


def has_failed() -> bool:
    task = opening.opening(st.session_state[CHOSEN])
    return task.ended(within=PATIENCE) and bool(task.error) and not isinstance(task.failure, WhichReading)


def opened(otherwise: Callable[[], object] = lambda: None) -> Dataset:
    """The chosen dataset. Until it is open, or if it cannot be, the page says so, draws `otherwise` and ends."""
    task = opening.opening(st.session_state[CHOSEN])
    if task.ended(within=PATIENCE) and isinstance(question := task.failure, WhichReading):
        st.markdown(f"{question.question} **Which is right?** You can change it later.")
        notices.notes(question.notes)
        offer_cards(question.offers, read_as, asking=True)
    elif work.succeeded(task, patience=0, meanwhile=lambda: _counts(task.key)):
        return task.result()
    otherwise()
    st.stop()


def _counts(current: opening.Opening) -> None:
    if current.counts:
        classes = sorted(current.counts, key=words.natural_order)
        st.markdown(
            f"Found {words.count(current.counts.total(), 'photo')} in {words.count(len(classes), 'class', 'classes')}."
        )
        st.dataframe(
            {"Class": classes, "Photos": [current.counts[name] for name in classes]}, hide_index=True, width=420
        )
