"""Correcting answers, and saving them to a folder."""

import streamlit as st

from core import words
from core.curation import corrections
from core.datasets import opening
from core.errors import UserError
from core.exchange import filing
from core.media.listing import resolve
from core.recognition.identification import Identification
from pages.parts.shared import notices, work
from pages.parts.shared.class_box import class_box
from pages.parts.shared.folder_picker import browse
from pages.parts.shared.notices import plain

SAVING = "saving"
SAVERS = {"Copies, in a folder per class": filing.save_copies, "Keyword files (XMP)": filing.save_sidecars}


def correction_form(identification: Identification, positions: list[int], aircraft: int) -> None:
    card, turn = identification.model.card, st.session_state.get("corrected", 0)
    several, burst = len(positions) > 1, corrections.burst(identification, positions[0])
    with st.container(horizontal=True):
        prompt = f"These {len(positions):,} are really…" if several else "This is really a…"
        name = class_box(
            sorted({*card.classes, *corrections.corrections().values()}, key=words.natural_order),
            prompt,
            f"really-{turn}-{positions[0]}",
        )
        agreed = st.button(
            "They are right" if several else "It is right", icon=":material/check:", disabled=aircraft > 0
        )
    has_burst = not several and len(burst) > 1 and aircraft == 0
    with_burst = has_burst and st.checkbox(f"For the whole burst of {len(burst)} photos", True)
    teach = st.checkbox(
        f"Also add to “{plain(corrections.dataset_title(card))}”, for the next training", True, key="teach"
    )
    if name or agreed:
        try:
            with st.spinner("Saving…"):
                done = corrections.correct(
                    identification, corrections.Correction(positions, name, aircraft, with_burst, teach)
                )
        except UserError as problem:
            notices.error(problem)
            return
        opening.forget()
        st.session_state.update(corrected=turn + 1, toast=done)
        st.rerun()


def save_button(identification: Identification, disabled: bool) -> None:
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
            target, corrected = resolve(text), corrections.corrections()
            work.of_tab().start(SAVING, lambda show: SAVERS[kind](identification, corrected, target, show))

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
