"""Identify: give it photos, read the table."""

import streamlit as st

from core.recognition import corrections
from core.reports import answers
from pages.widgets import current_batch, notices, photo_inputs
from pages.widgets.answer_fixes import correction_form, save_button, saving_progress
from pages.widgets.answer_table import answer_table, filtered, totals_row, truth_box
from pages.widgets.camera import live_view
from pages.widgets.downloads import answer_downloads
from pages.widgets.first_visit import first_visit
from pages.widgets.model_picker import find_switch, model_picker
from pages.widgets.notices import plain
from pages.widgets.photo_detail import photo_detail

photo_inputs.resume()
st.title("Identify")
inputs, settings = st.columns([5, 3], gap="medium")
with inputs:
    way = photo_inputs.photo_inputs()
with settings:
    model = model_picker()
    if way != photo_inputs.LIVE:
        find = find_switch(model)
if toast := st.session_state.pop("toast", None):
    st.toast(plain(toast), icon=":material/check:")

if way == photo_inputs.LIVE:
    live_view(model)
    st.stop()
if not (running := current_batch.running(model, find)):
    first_visit(model)
    st.stop()
batch, task = running
was_busy = not task.ended(within=0.3)


@st.fragment(run_every=notices.REFRESH if was_busy else None)
def results() -> None:
    if was_busy and task.ended():
        st.rerun()
    begun = any(batch.answers)  # until then, as during a first download, there is nothing to check, filter or save
    table, close_up = st.columns([5, 3], gap="medium")
    with table:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            report = answers.report(batch, truth_box(batch) if begun else None, corrections.corrections())
            if report.totals:
                totals_row(report.totals)
        messages = st.container()
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if begun:
                rows, view = filtered(report)
                st.space("stretch")
                answer_downloads(batch, report)
                save_button(batch, disabled=was_busy)
            if st.button("Clear", icon=":material/close:", key="clear"):
                photo_inputs.clear()
                st.rerun()
        with messages:
            if was_busy:
                notices.progress(*task.progress)
            elif task.error:
                notices.error(task.error)
                if st.button("Retry", icon=":material/refresh:"):
                    current_batch.forget()
                    st.rerun()
            if report.totals and report.totals.remark:
                st.caption(plain(report.totals.remark))
            saving_progress()
        selected = answer_table(batch, rows, view) if begun and len(report.table) else []
    if selected and (answer := batch.answers[selected[0]]):
        with close_up.container(border=True):
            aircraft = photo_detail(model, batch.entries[selected[0]].file, answer)
            if answer.guess:
                correction_form(batch, selected, aircraft if len(selected) == 1 else 0)


results()
