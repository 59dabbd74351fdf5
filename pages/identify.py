"""Identify: give it photos, read the table."""

import streamlit as st

from core.curation import corrections
from core.curation.said import Said
from core.recognition.identification import Identification
from core.reports import answers
from pages.parts.identify import current_photos, photo_inputs
from pages.parts.identify.answer_downloads import answer_downloads
from pages.parts.identify.answer_table import answer_table, filtered, totals_row, truth_box
from pages.parts.identify.correcting import correction_form, last_correction
from pages.parts.identify.first_visit import first_visit
from pages.parts.identify.live_view import live_view
from pages.parts.identify.photo_detail import photo_detail
from pages.parts.identify.saving import save_button, saving_progress
from pages.parts.shared import work
from pages.parts.shared.model_picker import find_switch, model_picker
from pages.parts.shared.notices import plain

photo_inputs.resume()
st.title("Identify")
inputs, settings = st.columns([5, 3], gap="medium")
with inputs:
    way = photo_inputs.photo_inputs()
with settings:
    model = model_picker()
    if way != photo_inputs.LIVE:
        find = find_switch(model)

if way == photo_inputs.LIVE:
    live_view(model)
    st.stop()
if not (running := current_photos.running(model, find)):
    first_visit(model)
    st.stop()
task = running
identification: Identification = task.key
was_busy = not task.ended(within=0.3)


@st.fragment(run_every=work.REFRESH if was_busy else None)
def results() -> None:
    if was_busy and task.ended():
        st.rerun()
    begun = any(
        identification.answers
    )  # until then, as during a first download, there is nothing to check, filter or save
    really = corrections.really(identification, said := Said(model.card))
    table, close_up = st.columns([5, 3], gap="medium")
    with table:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            report = answers.report(identification, truth_box(identification) if begun else None, really)
            if report.totals:
                totals_row(report.totals)
        messages = st.container()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if begun:
                rows, view = filtered(report)
                st.space("stretch")
                answer_downloads(identification, report)
                save_button(identification, really, disabled=was_busy)
            if st.button("Clear", icon=":material/close:", key="clear"):
                photo_inputs.clear()
                st.rerun()
        with messages:
            if was_busy:
                work.progress(*task.progress)
            else:
                work.succeeded(task)
            if report.totals and report.totals.remark:
                st.caption(plain(report.totals.remark))
            saving_progress()
        selected = answer_table(identification, rows, view) if begun and len(report.table) else []
    if selected and (answer := identification.answers[selected[0]]):
        with close_up.container(border=True, key="close-up"):
            aircraft = photo_detail(
                model, identification.entries[selected[0]].file, answer, really.get(selected[0], {})
            )
            if answer.guess:
                correction_form(identification, said, selected, aircraft if len(selected) == 1 else 0)
    with close_up.container(key="in-sight"):
        last_correction(said)


results()
