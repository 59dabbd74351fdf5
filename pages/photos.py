"""Photos: choose a dataset, see what is in it and what is wrong with it, and put that right."""

import streamlit as st

from core.background import jobs
from core.curation import arrivals
from core.datasets import builtin, record
from pages.parts.photos.adding import add_photos
from pages.parts.photos.chooser import dataset_chooser
from pages.parts.photos.class_drop import still_arriving
from pages.parts.photos.heading import name_and_buttons
from pages.parts.photos.health import findings, health_check
from pages.parts.photos.overview import classes_and_gallery, split_row
from pages.parts.photos.pile import sort_pile
from pages.parts.photos.reading import how_it_was_read
from pages.parts.photos.similarity_map import similarity_map
from pages.parts.photos.skipped import skipped_files
from pages.parts.shared import current_dataset, notices, steps

chosen = current_dataset.chosen()
if not chosen:
    st.title("Choose photos to learn from")
    dataset_chooser()
    st.stop()

heading = st.container(horizontal=True, vertical_alignment="center")
above_chooser, failed = st.container(), current_dataset.has_failed()
with st.expander("Choose other photos", failed, icon=":material/folder_open:", key=f"chooser-{hash(chosen)}-{failed}"):
    dataset_chooser()


def not_open() -> None:
    waiting = "How should these photos be read?" if current_dataset.is_asking() else "Opening the photos"
    heading.title("Those photos could not be opened" if failed else waiting)
    if (failed or current_dataset.is_asking()) and (root := current_dataset.root()) and root.exists():
        steps.last_step(record.ledger(root))  # it may be the last step that did it


with above_chooser:
    dataset = current_dataset.opened(not_open)

with heading:
    name_and_buttons(dataset, bool(arrivals.under_way(dataset.root)))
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
    with st.container(gap="xsmall"):
        steps.last_step(record.ledger(dataset.root), dataset.root)
sections[str(section)][2](dataset)
still_arriving(dataset)
if dataset.history.done and not dataset.untrainable:
    jobs.warm_up(jobs.Kind.TRAIN)  # whoever fixes labels will want to train again
