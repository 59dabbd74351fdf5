"""The camera: hold a button to record, or watch a model answer live."""

from collections.abc import Callable

import streamlit as st

from core import camera
from core.files import File
from core.models.model import Model
from core.recognition import readiness
from core.recognition.answer import answer_whole
from core.tasks import Task
from pages.widgets import notices, pictures
from pages.widgets.component import ignore, mount
from pages.widgets.photo_detail import verdict_line


def recorder(keep: Callable[[list[File]], None]) -> None:
    def recorded() -> None:
        keep([camera.frame(jpeg) for jpeg in st.session_state["recorder"]["frames"]])

    mount("camera", key="recorder", data={"mode": "record"}, on_frames_change=recorded)


def live_view(model: Model) -> None:
    if readiness.missing(model.extractors):
        key = f"readying-{model.card.id}"
        if key not in st.session_state:
            st.session_state[key] = Task(lambda show: readiness.make_ready(model.extractors, show))
        if not notices.finished(st.session_state[key]):
            return
        if problem := st.session_state.pop(key).error:
            notices.error(problem)
            st.button("Retry", icon=":material/refresh:")
            return
    _answer_frames(model)


@st.fragment
def _answer_frames(model: Model) -> None:
    frame = (st.session_state.get("live") or {}).get("frame")
    guess = answer_whole(model, camera.frame(frame["jpeg"])).guess if frame else None
    view, bars = st.columns([5, 3], gap="medium")
    with view:
        mount(
            "camera", key="live", data={"mode": "live", "answered": frame and frame["number"]}, on_frame_change=ignore
        )
    with bars.container(border=True):
        if guess:
            verdict_line(model.card, guess)
            # With few classes each keeps its row, so that the bars move and the names stay still.
            steady = len(guess.top) == len(model.card.classes)
            pictures.shares(sorted(guess.top) if steady else guess.top)
        else:
            st.markdown("Show the camera something.")
