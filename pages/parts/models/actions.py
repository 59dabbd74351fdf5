"""What can be done to a saved model, each in a dialog that stays open while its work goes on."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core import words
from core.background import tasks
from core.errors import UserError
from core.exchange import export, sharing
from core.models import library
from core.models.card import Card
from core.models.library import Unusable
from core.training.retraining import train_again
from pages.parts.shared import current_dataset, notices, work
from pages.parts.shared.downloads import download
from pages.parts.shared.notices import plain

OPEN = "model_action"
STARTING, EXPORTING = "training again", "exporting"
MOST_EXPORTS = 50


def begin(action: str, card: Card | Unusable) -> None:
    st.session_state[OPEN] = action, card.id
    work.of_tab().forget(STARTING)


def open_dialog(cards: Mapping[str, Card | Unusable]) -> None:
    action, model_id = st.session_state.get(OPEN, ("", ""))
    if (card := cards.get(model_id)) and (action == "Delete" or isinstance(card, Card)):
        st.dialog(f"{action}: {plain(card.name)}", on_dismiss=_end)(ACTIONS[action])(card)


def _end() -> None:
    st.session_state.pop(OPEN, None)


def _close() -> None:
    _end()
    st.rerun()


def _export(card: Card) -> None:
    card = library.load(card.id).card  # another tab may have renamed it since the dialog opened
    suffix = st.radio(
        "Format",
        export.FORMATS,
        format_func=lambda suffix: f"**{export.FORMATS[suffix].title}** ({suffix})",
        captions=[form.purpose for form in export.FORMATS.values()],
    )
    with_photos = False
    if suffix != sharing.SUFFIX:
        st.caption("You get a zip of the model, its class names, and a short Python script that uses it.")
    elif card.training:
        with_photos = st.checkbox("Include its photos and their names")
        st.caption(
            "The original files go in, with any place and time that the camera stored in them."
            if with_photos
            else "The file will hold no photos, file names or paths."
        )
    task = tasks.of_app.find(EXPORTING, file := export.download_file(card, suffix, with_photos))
    if task and not work.succeeded(task, patience=1):
        return
    make = (EXPORTING, lambda show: export.make_download(card, suffix, with_photos, show), file, MOST_EXPORTS)
    if not file.exists():
        st.button("Make the file", type="primary", on_click=tasks.of_app.start, args=make)
        return
    if left_out := with_photos and sharing.photos_left_out(card.id, file):
        st.warning(plain(left_out), icon=":material/warning:")
    name = export.download_name(card, suffix if suffix == sharing.SUFFIX else f"-{file.name}")
    size = words.size(max(file.stat().st_size, 10**6))
    with st.container(horizontal=True):
        download(f"Download ({size})", file.read_bytes, name, "application/octet-stream", type="primary")
        if left_out:
            st.button("Make it again", icon=":material/refresh:", on_click=tasks.of_app.start, args=make)


def _rename(card: Card) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", card.name, max_chars=words.MAX_NAME)
        if st.form_submit_button("Save the name", type="primary"):
            try:
                library.rename(card.id, name)
                _close()
            except UserError as problem:
                notices.error(problem)


def _train_again(card: Card) -> None:
    assert card.training
    if not work.succeeded(work.of_tab().ensure(STARTING, lambda show: train_again(card, show), card.id)):
        return
    _end()
    current_dataset.choose(card.training.dataset_root or card.training.dataset)
    st.switch_page("pages/train.py")


def _delete(card: Card | Unusable) -> None:
    if brought := sharing.photos_brought(card.id):
        st.markdown(
            f"The model, its results and **the {words.count(brought, 'photo')} that came with it** will be gone for "
            "good. To keep them, keep the file that you imported, or first export the model with its photos."
        )
    else:
        st.markdown("The model and its results will be gone for good. Your own photos stay.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary", icon=":material/delete:"):
            library.delete(card.id)
            _close()
        if st.button("Keep it"):
            _close()


ACTIONS: dict[str, Callable[[Any], None]] = {
    "Export": _export,
    "Rename": _rename,
    "Train again": _train_again,
    "Delete": _delete,
}
