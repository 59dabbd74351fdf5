"""A model answers what the camera sees."""

from functools import partial

import streamlit as st

from core.media import camera
from core.models.model import Model
from core.networks import readiness
from core.recognition.answer import answer_photo
from pages.parts.shared import pictures, work
from pages.parts.shared.camera import camera_view
from pages.parts.shared.component import ignore
from pages.parts.shared.verdict import verdict_line


def live_view(model: Model) -> None:
    prepare = partial(readiness.make_ready, model.extractors)
    if readiness.missing(model.extractors) and not work.succeeded(work.of_tab().ensure("readying", prepare, model)):
        return
    work.of_tab().forget("readying")
    _answer_frames(model)


@st.fragment
def _answer_frames(model: Model) -> None:
    frame = (st.session_state.get("live") or {}).get("frame")
    guess = answer_photo(model, camera.frame(frame["jpeg"])).guess if frame else None
    view, bars = st.columns([5, 3], gap="medium")
    with view:
        camera_view(key="live", data={"mode": "live", "answered": frame and frame["number"]}, on_frame_change=ignore)
    with bars.container(border=True):
        if guess:
            verdict_line(model.card, guess)
            # With few classes each keeps its row, so that the bars move and the names stay still.
            steady = len(guess.top) == len(model.card.classes)
            pictures.shares(sorted(guess.top) if steady else guess.top)
        else:
            st.markdown("Show the camera something.")
