"""Photos: choose a dataset, see what is in it and what is wrong with it, and put that right."""

import streamlit as st

from core.background import jobs
from core.datasets import builtin, edits, managed, opening
from pages.parts.photos.adding import add_photos
from pages.parts.photos.chooser import dataset_chooser
from pages.parts.photos.health import findings, health_check
from pages.parts.photos.overview import classes_and_gallery, split_row
from pages.parts.photos.pile import sort_pile
from pages.parts.photos.reading import how_it_was_read
from pages.parts.photos.similarity_map import similarity_map
from pages.parts.photos.skipped import skipped_files
from pages.parts.shared import current_dataset, notices
from pages.parts.shared.notices import plain

chosen = current_dataset.chosen()
if not chosen:
    st.title("Choose photos to learn from")
    dataset_chooser()
    st.stop()

heading = st.container(horizontal=True, vertical_alignment="center")
above_chooser, failed = st.container(), current_dataset.has_failed()
with st.expander("Choose other photos", failed, icon=":material/folder_open:", key=f"chooser-{hash(chosen)}-{failed}"):
    dataset_chooser()
with above_chooser:
    waiting = "How should these photos be read?" if current_dataset.is_asking() else "Opening the photos"
    dataset = current_dataset.opened(lambda: heading.title("Those photos could not be opened" if failed else waiting))

with heading:
    st.title(plain(dataset.name))
    if managed.is_managed(dataset.root):
        with st.popover("Delete", icon=":material/delete:"):
            st.markdown("This deletes the app's copy of these photos, for good. Models that learned from them stay.")
            st.button("Delete these photos", type="primary", on_click=current_dataset.delete, args=(dataset.root,))
    st.button("Scan again", icon=":material/refresh:", on_click=opening.forget)
    onward = st.button(
        "Next: train",
        type="primary",
        icon=":material/arrow_forward:",
        icon_position="right",
        disabled=bool(dataset.untrainable),
    )
    if onward:
        st.switch_page("pages/train.py")
with st.container():
    if builtin.is_practice(dataset.root):
        st.caption("These are drawings made by the app. A model that learns from them will not know real photos well.")
    else:
        how_it_was_read(dataset)
    if dataset.classes:
        split_row(dataset)
    notices.notes([*dataset.scan.notes, dataset.untrainable] if len(dataset.classes) == 1 else dataset.notes)

sections = {
    "pile": ("Not sorted", len(dataset.unlabelled), sort_pile),
    "classes": ("Classes", len(dataset.classes), classes_and_gallery),
    "add": ("Add photos", None, add_photos),
    "health": ("Health", len(findings(dataset)) if dataset.classes else 0, health_check),
    "map": ("Map", None, similarity_map),
    "skipped": ("Skipped", len(dataset.unused), skipped_files),
}
has_photos = bool(dataset.classes) or len(dataset.left_out) > 0
available = {"pile": len(dataset.unlabelled) > 0, "classes": bool(dataset.classes), "add": True}
offered = [key for key in sections if available.get(key, has_photos)]
if st.session_state.get("section") not in offered:
    st.session_state["section"] = "classes" if dataset.classes else offered[0]

with st.container(horizontal=True, vertical_alignment="center"):
    section = st.segmented_control(
        "Section",
        offered,
        required=True,
        format_func=lambda key: sections[key][0] + (f" :gray-badge[{sections[key][1]:,}]" if sections[key][1] else ""),
        key="section",
        persist_state="session",
        label_visibility="collapsed",
    )
    st.space("stretch")
    if changes := edits.history(dataset.root):
        st.caption(plain(changes[-1].summary), width="content")
        if st.button("Undo", icon=":material/undo:"):
            current_dataset.edit(edits.undo, dataset.root)
sections[str(section)][2](dataset)
if changes and not dataset.untrainable:
    jobs.warm_up(jobs.Kind.TRAIN)  # whoever fixes labels will want to train again
