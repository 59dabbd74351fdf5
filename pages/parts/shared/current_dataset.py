"""The dataset that the user is working on, opened in the background and shared by the pages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core import words
from core.background.tasks import Task
from core.datasets import builtin, choosing, managed, opening, places, record
from core.datasets.dataset import Dataset
from core.datasets.layouts.offers import WhichReading
from core.media.listing import resolve
from pages.parts.shared import notices, steps, work
from pages.parts.shared.folder_picker import path_or_browse
from pages.parts.shared.notices import plain
from pages.parts.shared.readings import offer_cards

CHOSEN = "dataset"  # a path, or the name of a built-in set
PATIENCE = 0.15  # seconds to wait for it before showing progress
PATIENCE_AFTER_A_STEP = 3


def choose(text: str | Path) -> None:
    """What a person typed, or else the root of a dataset, which may have gone."""
    root = text if isinstance(text, Path) else None if text in builtin.NAMES else resolve(text)
    st.session_state[CHOSEN] = builtin.name_or_path(root) if root else text
    st.session_state.pop("section", None)
    opening.forget()


def chosen() -> str | None:
    if (text := st.session_state.get(CHOSEN)) and managed.is_managed(Path(text)) and not Path(text).exists():
        del st.session_state[CHOSEN]  # it was deleted in another tab
    if CHOSEN not in st.session_state and (last := record.last_opened()):
        st.session_state[CHOSEN] = builtin.name_or_path(last)
    return st.session_state.get(CHOSEN)


def root() -> Path | None:
    """Without waiting for it to open. A built-in set has none until it has been made."""
    if (text := st.session_state[CHOSEN]) not in builtin.NAMES:
        return Path(text)
    task = opening.opening(text)
    return task.result().root if task.ended(within=_patience(task)) and task.succeeded else None


def delete(root: Path) -> None:
    opening.forget()
    managed.delete(root)
    st.session_state.pop(CHOSEN, None)


def read_as(key: str) -> None:
    st.session_state.pop("section", None)
    steps.make(choosing.read_as, builtin.locate(st.session_state[CHOSEN]), key)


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
    return task.ended(within=_patience(task)) and bool(task.error) and not isinstance(task.failure, WhichReading)


def opened(otherwise: Callable[[], object] = lambda: None) -> Dataset:
    """The chosen dataset. Until it is open, or if it cannot be, the page says so, draws `otherwise` and ends."""
    task = opening.opening(st.session_state[CHOSEN])
    if task.ended(within=_patience(task)) and (lost := root()) and task.error and record.is_lost(lost):
        _where_it_went(lost)
    elif isinstance(question := task.failure, WhichReading):
        st.markdown(f"{question.question} **Which is right?** You can change it later.")
        notices.notes(question.notes)
        offer_cards(question.offers, read_as, asking=True)
    elif work.succeeded(task, patience=0, meanwhile=lambda: _counts(task.key)):
        record.remember(task.result().root)
        return task.result()
    otherwise()
    st.stop()


def _patience(task: Task[Dataset]) -> float:
    """After a step, the page stays as it is for a while, so that what the user is typing is not swept away."""
    return PATIENCE_AFTER_A_STEP if task.key.is_again else PATIENCE


def _where_it_went(lost: Path) -> None:
    def moved_to(text: str) -> None:
        places.move(places.id_of(lost), found := resolve(text))
        choose(found)

    st.markdown(
        f"**{plain(builtin.title(lost))}** is no longer at {plain(lost)}. Your changes to it are safe. "
        "Connect its drive, or show where it went."
    )
    path_or_browse("Where it went", "moved_to", moved_to)
    st.button("Look again", icon=":material/refresh:", on_click=opening.forget)


def _counts(current: opening.Opening) -> None:
    if current.counts:
        classes = sorted(current.counts, key=words.natural_order)
        st.markdown(
            f"Found {words.count(current.counts.total(), 'photo')} in {words.count(len(classes), 'class', 'classes')}."
        )
        st.dataframe(
            {"Class": classes, "Photos": [current.counts[name] for name in classes]}, hide_index=True, width=420
        )
