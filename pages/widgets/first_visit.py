"""What Identify shows before it has been given a photo."""

from collections.abc import Callable

import streamlit as st

from core import words
from core.datasets import builtin
from core.files import File
from core.models.model import Model
from core.networks.published import DETR, NETWORKS
from core.recognition import readiness
from core.tasks import Task
from pages.widgets import notices, photo_inputs


def samples(identify: Callable[[File], None], knows_aircraft: bool) -> None:
    invitation = "Try one of these drawings." if knows_aircraft else "See what it makes of an aircraft."
    st.markdown(f"##### No photo at hand? {invitation}")
    with st.grid(4, min_column_width=140):
        for file in builtin.samples():
            with st.container(gap="xsmall"):
                st.image(file.read(), width="stretch", alt="A drawing of an aircraft")
                st.button("Identify this", key=f"sample-{file.name}", width="stretch", on_click=identify, args=(file,))


def first_visit(model: Model) -> None:
    samples(lambda file: photo_inputs.use_file(file, file.name), model.card.knows_aircraft)
    with st.container(horizontal=True, vertical_alignment="center"):
        if builtin.practice_spares().exists():
            st.button("Try the 20 spare practice drawings", icon=":material/draw:", on_click=photo_inputs.use_spares)
        st.page_link("pages/photos.py", label="Teach it with your own photos", icon=":material/photo_library:")
    if size := readiness.bytes_to_download([*model.extractors, *[DETR] * model.card.knows_aircraft]):
        st.caption(f"The first answer downloads {words.size(size)}, once. Your photos never leave this computer.")
    _fetch_everything()


def _fetch_everything() -> None:
    task = st.session_state.get("fetching")
    if task and not notices.finished(task, patience=0):
        return
    if task and task.error:
        notices.error(task.error)
    if not readiness.missing(NETWORKS.values()):
        st.caption(":material/offline_pin: Everything is downloaded, so the app works without the internet.")
        return
    size = readiness.bytes_to_download(NETWORKS.values())
    label = "Get ready to work offline" + (f" ({words.size(size)})" if size else "")
    if st.button(
        label, icon=":material/download:", type="tertiary", help="Fetches every network now: do it before a talk."
    ):
        st.session_state["fetching"] = Task(lambda show: readiness.make_ready(NETWORKS.values(), show))
        st.rerun()
