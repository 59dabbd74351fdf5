"""A small CNN's first filters, as they form."""

import streamlit as st

from core.background import jobs
from core.lessons.last_run import by_heart
from core.training.points import Filters, history
from pages.parts.shared import figures, notices
from pages.parts.shared.board import Frame, board


def changing_filters(status: jobs.Status) -> None:
    """The newest while it learns, and afterwards a replay. Other recipes publish none, and get nothing."""
    moments = status.published(Filters)
    if not moments:
        return
    frames = [
        Frame(
            f"After epoch {m.after}" if m.after else "At the start",
            {"now": figures.filter_tiles(m.filters, m.count, 16)},
        )
        for m in (moments[-1:] if status.state == jobs.State.RUNNING else moments)
    ]
    if status.state == jobs.State.DONE and (advice := by_heart(history(status))):
        notices.notes([advice])
    caption = "They begin as noise. Given enough photos, they turn into detectors of edges and colours by themselves."
    with st.card("The first layer's filters", caption=caption):
        board("filters", figures.slot("now"), frames, start=len(frames) - 1, seconds=4)
