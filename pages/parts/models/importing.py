"""Bring in a model from another computer, or from the classic script."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.exchange import sharing
from core.exchange.importing import import_model
from core.media.files import File
from core.media.listing import resolve
from core.models.card import Card
from pages.parts.shared import work
from pages.parts.shared.folder_picker import path_or_browse
from pages.parts.shared.notices import plain

WORK, DATASET, ROUND = "import.work", "import.dataset", "import.round"


def model_import() -> None:
    task = work.of_tab().find(WORK)
    busy = task is not None and not task.ended(within=1)
    if task and task.succeeded:
        _imported(task.result())
        work.of_tab().forget(WORK)
        task, busy = None, False
    st.markdown(
        "Add a **.planespotter** file from another computer, or the **.keras** or **.h5** file that the classic "
        "EfficientNetB3 script saved. Only numbers are read from it, so it cannot run anything."
    )
    upload = st.file_uploader("Model file", key=f"import.file-{st.session_state.setdefault(ROUND, 0)}")
    typed = "" if upload else st.text_input("Or paste its path", key=f"import.path-{st.session_state[ROUND]}")
    name, indices = upload.name if upload else typed.strip(" \"'"), None
    if name and not name.endswith(sharing.SUFFIX):
        indices = st.file_uploader("A Keras file holds no class names, so add its class_indices.json")
        if not indices:
            st.caption("Or choose the folder that it was trained on, and the names come from the folders inside.")
            path_or_browse("Path of its dataset", "import.folder", _use_dataset)
            if DATASET in st.session_state:
                st.caption(f"Class names from {plain(st.session_state[DATASET])}")
    if task and work.succeeded(task, patience=0):
        st.rerun()
    if st.button("Import this model", type="primary", icon=":material/upload:", disabled=busy or not name) and not busy:
        _start(upload or typed, indices or st.session_state.get(DATASET))
        st.rerun()


def _use_dataset(text: str) -> None:
    st.session_state[DATASET] = resolve(text)


def _start(model: UploadedFile | str, classes: UploadedFile | Path | None) -> None:
    names = File(classes.name, classes.getvalue()) if isinstance(classes, UploadedFile) else classes
    upload = None if isinstance(model, str) else File(model.name, model.getvalue())
    work.of_tab().start(WORK, lambda show: import_model(upload or resolve(str(model)), names, show))


def _imported(card: Card) -> None:
    st.session_state["model"] = card.id
    st.session_state[ROUND] += 1  # a new key is the only way to empty an uploader
    st.session_state.pop(DATASET, None)
    st.success(f"Imported “{plain(card.name)}”. It is now among your models.", icon=":material/check:")
    st.page_link("pages/identify.py", label="Identify photos with it", icon=":material/travel_explore:")
