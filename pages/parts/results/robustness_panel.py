"""What trips it up: one button, then a picture of each hard condition beside what it cost."""

import streamlit as st

from core import words
from core.background import tasks
from core.models import library
from core.models.card import Card
from core.reports import robustness
from core.reports.conditions import CONDITIONS
from pages.parts.shared import report_parts, work
from pages.parts.shared.notices import plain

TOPIC, AT_ONCE = "robustness", 4


def robustness_panel(card: Card) -> None:
    if found := robustness.outcomes(card):
        st.markdown(f"#### {robustness.summary(found)}")
        st.caption("The same test photos, altered to simulate each condition. Real ones may be harder or easier.")
        if left_out := robustness.photos_left_out(card):
            st.warning(plain(left_out), icon=":material/warning:")
            _measuring(card, "Test again")
        report_parts.show("conditions", found)
        return
    with st.container(border=True):
        st.markdown(
            "A model can score well and still fail on photos unlike its own. This tests it again, with the photos "
            f"altered: {words.listed((condition.title.lower() for condition in CONDITIONS), len(CONDITIONS))}."
        )
        _measuring(card, "Find what trips it up")


def _measuring(card: Card, label: str) -> None:
    if task := tasks.of_app.find(TOPIC, card.id):
        if work.succeeded(task, patience=0, stop=lambda: tasks.of_app.forget(TOPIC, card.id)):
            tasks.of_app.forget(TOPIC, card.id)  # it may have ended while this page was being drawn
            st.rerun()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        order = (TOPIC, lambda show: robustness.measure(library.load(card.id), show), card.id, AT_ONCE)
        st.button(label, type="primary", icon=":material/science:", on_click=tasks.of_app.start, args=order)
        st.caption(f"About {words.duration(robustness.seconds_needed(card))}.")
