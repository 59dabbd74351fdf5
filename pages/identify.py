"""Identify: give it photos, read the table."""

import streamlit as st

from core.recognition.batch import Batch
from core.reports import answers
from core.tasks import Task
from pages.widgets import notices, photo_inputs
from pages.widgets.answer_table import answer_table, totals_row
from pages.widgets.first_visit import first_visit
from pages.widgets.model_picker import model_picker
from pages.widgets.photo_detail import photo_detail

st.title("Identify")
inputs, settings = st.columns([5, 3], gap="medium")
with inputs:
    photo_inputs.photo_inputs()
with settings:
    model = model_picker()
    card = model.card
    find = st.toggle(
        "Find each aircraft",
        card.knows_aircraft,
        key=f"find-{card.knows_aircraft}",
        persist_state="session",
        help="Draws a box around each aircraft and names it. Off, photos are taken whole, which is quicker.",
    )

entries = photo_inputs.given().entries
batch, task = st.session_state.get("batch", (None, None))
if batch and (batch.model.card.id, batch.find, batch.entries) != (card.id, find, entries):
    task.cancel()
    task = None
    del st.session_state["batch"]
if not entries:
    first_visit(model)
    st.stop()
if task is None:
    batch = Batch(model, entries, find, earlier=batch)
    task = Task(batch.run)
    st.session_state["batch"] = batch, task

by_folder = answers.by_folder(card)
options = {"": "Don't check", "/": "A folder per class"} | {
    f"={name}": f"These should all be {name}" for name in card.classes
}
has_folders = any("/" in entry.file.name and by_folder(entry.file) for entry in entries[:: len(entries) // 50 + 1])
was_busy = not task.ended(within=0.3)


@st.fragment(run_every=notices.REFRESH if was_busy else None)
def results() -> None:
    if was_busy and task.ended():
        st.rerun()
    table, close_up = st.columns([5, 3], gap="medium")
    with table:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            check = st.selectbox(
                "Check the answers", options, int(has_folders), options.__getitem__, key=f"check-{has_folders}"
            )
            st.button("Clear photos", icon=":material/close:", on_click=photo_inputs.clear, key="clear")
        if not photo_inputs.given().entries:
            st.rerun()
        report = answers.report(
            batch, by_folder if check == "/" else answers.all_are(check[1:], card) if check else None
        )
        with st.container():
            if was_busy:
                notices.progress(*task.progress)
            elif task.error:
                notices.error(task.error)
                if st.button("Retry", icon=":material/refresh:"):
                    st.session_state["batch"] = batch, Task(batch.run)
                    st.rerun()
            if report.totals:
                totals_row(report.totals)
        selected = answer_table(batch, report) if len(report.table) else None
    if selected is not None:
        with close_up.container(border=True):
            photo_detail(model, entries[selected].file, batch.answers[selected])


results()
