"""Correcting answers, and saving them to a folder."""

import streamlit as st

from core import words
from core.datasets import opening
from core.datasets.listing import resolve
from core.errors import UserError
from core.recognition import corrections, filing
from core.recognition.batch import Batch
from core.tasks import Task
from pages.widgets import notices
from pages.widgets.folder_picker import browse
from pages.widgets.notices import plain
from pages.widgets.tick_gallery import class_box

SAVERS = {"Copies, in a folder per class": filing.save_copies, "Keyword files (XMP)": filing.save_sidecars}


def correction_form(batch: Batch, positions: list[int], aircraft: int) -> None:
    card, turn = batch.model.card, st.session_state.get("corrected", 0)
    selected = positions
    several, burst = len(positions) > 1, corrections.burst(batch, positions[0])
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
    if (
        not several
        and len(burst) > 1
        and aircraft == 0
        and st.checkbox(f"For the whole burst of {len(burst)} photos", True)
    ):
        positions = burst
    dataset = corrections.dataset_title(card)
    teach = st.checkbox(f"Also add to “{plain(dataset)}”, for the next training", True, key="teach")
    if name or agreed:
        try:
            with st.spinner("Saving…"):
                # Agreeing about a burst means that all its photos are what the one on screen was taken for.
                shown = corrections.predicted(batch, selected)
                plan = {name: positions} if name else shown if several else dict.fromkeys(shown, positions)
                problems = [
                    line
                    for label, some in plan.items()
                    for line in corrections.correct(batch, some, label, teach, aircraft)
                ]
        except UserError as problem:
            notices.error(problem)
            return
        opening.forget()
        done = f"{words.count(len(positions), 'photo')} {f'added to {dataset}' if teach else 'noted'}."
        st.session_state.update(corrected=turn + 1, toast=" ".join([done, *problems[:3]]))
        st.rerun()


def save_button(batch: Batch, disabled: bool) -> None:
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
            st.session_state["saving"] = Task(lambda show: SAVERS[kind](batch, corrected, target, show))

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
    if (task := st.session_state.get("saving")) and notices.finished(task):
        del st.session_state["saving"]
        if task.error:
            notices.error(task.error)
        else:
            st.success(plain(task.result()), icon=":material/check_circle:")
