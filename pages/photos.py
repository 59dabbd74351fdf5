"""Photos: choose a dataset and see what is in it."""

import streamlit as st

from core.datasets import builtin
from pages.widgets import current_dataset, notices
from pages.widgets.dataset_chooser import dataset_chooser
from pages.widgets.dataset_overview import classes_and_gallery, split_row
from pages.widgets.notices import plain

chosen = current_dataset.chosen()
if not chosen:
    st.title("Choose photos to learn from")
    dataset_chooser()
    st.stop()

heading = st.container(horizontal=True, vertical_alignment="center")
with st.expander("Choose other photos", icon=":material/folder_open:", key=f"chooser-{hash(chosen)}"):
    dataset_chooser()
dataset = current_dataset.opened()

with heading:
    st.title(plain(dataset.name))
    st.button("Scan again", icon=":material/refresh:", on_click=current_dataset.refresh, args=(dataset.root,))
    ready = len(dataset.classes) > 1
    if st.button(
        "Next: train", type="primary", icon=":material/arrow_forward:", icon_position="right", disabled=not ready
    ):
        st.switch_page("pages/train.py")
if builtin.is_practice(dataset.root):
    st.caption("These are drawings made by the app. A model that learns from them will not know real photos well.")
if not ready:
    notices.error(dataset.untrainable)
split_row(dataset)
notices.notes(dataset.notes)

overview, skipped = st.tabs(["Classes", f"Skipped ({len(dataset.skipped):,})"])
if dataset.classes:
    with overview:
        classes_and_gallery(dataset)
with skipped:
    if len(dataset.skipped):
        st.dataframe(
            dataset.skipped[["file", "reason"]], hide_index=True, column_config={"file": "File", "reason": "Why"}
        )
    else:
        st.markdown("Every photo can be used.")
