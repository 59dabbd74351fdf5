"""Saving the answers to a folder."""

import streamlit as st

from core.errors import UserError
from core.exchange import filing
from core.media.listing import resolve
from core.recognition.identification import Identification
from core.reports.answers import Really
from pages.parts.shared import notices, work
from pages.parts.shared.folder_picker import browse
from pages.parts.shared.notices import plain

SAVING = "saving"
SAVERS = {"Copies, in a folder per class": filing.save_copies, "Keyword files (XMP)": filing.save_sidecars}


def save_button(identification: Identification, really: Really, disabled: bool) -> None:
    with st.popover("Save", icon=":material/drive_file_move:", disabled=disabled):
        kind = st.radio(
            "Save to a folder",
            SAVERS,
            captions=[
                "Unsure photos go in a folder of their own.",
                "For digiKam, darktable or Lightroom, which look beside the photos.",
            ],
        )

        def save(text: str) -> None:
            target = resolve(text)
            work.of_tab().start(SAVING, lambda show: SAVERS[kind](identification, really, target, show))

        if st.button("Browse…", icon=":material/folder_open:", key="save_browse"):
            browse(save)
        with st.form("save", border=False, clear_on_submit=True):
            typed = st.text_input("Folder to save in", placeholder="or paste a path", label_visibility="collapsed")
            if st.form_submit_button("Save there"):
                try:
                    save(typed)
                except UserError as problem:
                    notices.error(problem)
        st.caption("No existing file is ever changed.")


def saving_progress() -> None:
    if (task := work.of_tab().find(SAVING)) and work.succeeded(task):
        work.of_tab().forget(SAVING)
        st.success(plain(task.result()), icon=":material/check_circle:")
