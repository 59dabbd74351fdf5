"""Name a class, then drop photos on it or record some."""

import streamlit as st

from core import words
from core.curation import edits
from core.datasets.dataset import Dataset
from pages.parts.photos.class_drop import class_drop
from pages.parts.photos.recorder import recorder
from pages.parts.photos.tick_gallery import tick_gallery
from pages.parts.shared import notices, steps
from pages.parts.shared.class_box import class_box
from pages.parts.shared.notices import plain


def add_photos(dataset: Dataset) -> None:
    sizes, names = dataset.counts.sum(axis=1), edits.classes_of(dataset)

    def create() -> None:
        if typed := words.tidy(st.session_state["new_class"]):
            st.session_state.update(adding_to=edits.new_class(dataset, typed), new_class="")
            if (name := st.session_state["adding_to"]) in names:
                st.toast(f"You have that class already, as {plain(name)}.", icon=":material/info:")

    left, middle, right = st.columns([1, 1.5, 2.5], gap="medium")
    with left:
        st.text_input(
            "New class",
            key="new_class",
            on_change=create,
            placeholder="Type a name, press Enter",
            max_chars=words.MAX_NAME,
        )
        if not names:
            middle.markdown("Start by naming the first class. A model needs at least two.")
            return
        if st.session_state.get("adding_to") not in names:
            st.session_state["adding_to"] = names[0]
        with st.container(height=400 if len(names) > 12 else "content", border=False):
            name = st.radio("Add photos to", names, format_func=notices.plain, key="adding_to", persist_state="session")
    with middle:
        class_drop(dataset.root, name)
        if st.toggle("Record with the camera", key="recording", persist_state="page"):
            recorder(dataset, name)
            st.caption("Record several short takes in different places, or it learns the room and not the thing.")
    with right:
        if sizes.get(name):
            newest = dataset.examples[dataset.examples["label"] == name].iloc[::-1]
            tick_gallery(dataset, newest, newest["split"], f"added-{names.index(name)}")
        else:
            st.caption(f"There are no photos of {plain(name)} yet.")
            others = [other for other in names if other != name]
            if new := class_box(others, "Rename, or merge into…", f"empty-{names.index(name)}-{steps.turn()}"):
                steps.make(edits.rename_class, dataset, name, new)
