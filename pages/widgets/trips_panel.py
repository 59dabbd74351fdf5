"""What trips it up: one button, then a picture of each hard condition beside what it cost."""

import streamlit as st

from core import words
from core.models import library
from core.models.card import Card
from core.reports import trips
from core.reports.conditions import CONDITIONS
from core.tasks import Task
from pages.widgets import notices, parts


@st.cache_resource
def _tasks() -> dict[str, Task[None]]:
    """By model, and not by visitor, so that a reload finds the test still going."""
    return {}


def trips_panel(card: Card) -> None:
    if found := trips.trips(card):
        st.markdown(f"#### {trips.summary(found)}")
        st.caption("The same test photos, altered to simulate each condition. Real ones may be harder or easier.")
        parts.show("trips", found)
        return
    with st.container(border=True):
        st.markdown(
            "A model can score well and still fail on photos unlike its own. This tests it again, with the photos "
            f"altered: {words.listed((condition.title.lower() for condition in CONDITIONS), len(CONDITIONS))}."
        )
        task = _tasks().get(card.id)
        if task and not notices.finished(task, patience=0):
            st.button("Stop", icon=":material/stop_circle:", on_click=_stop, args=(card,))
            return
        if task and task.error:
            notices.error(task.error)
        elif _tasks().pop(card.id, None):
            st.rerun()  # it ended while this page was being drawn
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Find what trips it up", type="primary", icon=":material/science:", on_click=_start, args=(card,))
            st.caption(f"About {words.duration(trips.seconds_needed(card))}.")


def _start(card: Card) -> None:
    if card.id not in _tasks() or _tasks()[card.id].ended():
        _tasks()[card.id] = Task(lambda show: trips.measure(library.load(card.id), show))


def _stop(card: Card) -> None:
    if task := _tasks().pop(card.id, None):
        task.cancel()
