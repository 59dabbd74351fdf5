"""What trips it up: one button, then a picture of each hard condition beside what it cost."""

import streamlit as st

from core import words
from core.models import library
from core.models.card import Card
from core.reports import trips
from core.reports.conditions import CONDITIONS
from pages.widgets import lasting, notices, parts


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
        task = lasting.find(key := ("trips", card.id))
        if task and not notices.finished(task, patience=0):
            st.button("Stop", icon=":material/stop_circle:", on_click=lasting.drop, args=(key,))
            return
        if task and task.error:
            notices.error(task.error)
        elif task:  # it ended while this page was being drawn
            lasting.drop(key)
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center"):
            work = (key, lambda show: trips.measure(library.load(card.id), show))
            st.button(
                "Find what trips it up", type="primary", icon=":material/science:", on_click=lasting.start, args=work
            )
            st.caption(f"About {words.duration(trips.seconds_needed(card))}.")
