"""What Identify shows before it has been given a photo."""

import streamlit as st

from core import words
from core.background import tasks
from core.datasets import builtin
from core.models.model import Model
from core.networks import readiness
from core.networks.published import DETR, NETWORKS
from pages.parts.identify import photo_inputs
from pages.parts.shared import work
from pages.parts.shared.samples import samples

FETCHING = "fetching"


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
    if (task := tasks.of_app.find(FETCHING)) and not work.succeeded(task, patience=0):
        return
    if not readiness.missing(NETWORKS.values()):
        st.caption(":material/offline_pin: Everything is downloaded, so the app works without the internet.")
        return
    size = readiness.bytes_to_download(NETWORKS.values())
    label = "Get ready to work offline" + (f" ({words.size(size)})" if size else "")
    if st.button(
        label, icon=":material/download:", type="tertiary", help="Fetches every network now: do it before a talk."
    ):
        tasks.of_app.start(FETCHING, lambda show: readiness.make_ready(NETWORKS.values(), show))
        st.rerun()
