"""Name a class, then drop photos on it or record some."""

import streamlit as st

from core import words
from core.datasets import edits, opening
from core.datasets.dataset import Dataset
from core.errors import UserError
from core.media.files import File
from core.media.listing import Entry
from core.media.selection import without_clutter
from pages.parts.photos.recorder import recorder
from pages.parts.photos.tick_gallery import tick_gallery
from pages.parts.shared import notices
from pages.parts.shared.drop_zone import drop_zone
from pages.parts.shared.notices import plain


def add_photos(dataset: Dataset) -> None:
    sizes = dataset.counts.sum(axis=1)
    taken = {words.same_name(name) for name in dataset.classes}
    made = [name for name in edits.named_classes(edits.history(dataset.root)) if words.same_name(name) not in taken]
    names = sorted([*dataset.classes, *made], key=words.natural_order)

    def create() -> None:
        if typed := words.tidy(st.session_state["new_class"]):
            known = next((name for name in names if words.same_name(name) == words.same_name(typed)), None)
            if not known:
                edits.new_class(dataset.root, typed)
            st.session_state.update(adding_to=known or typed, new_class="")

    def keep(files: list[File]) -> None:
        photos = without_clutter([Entry(file, "") for file in files])
        problems = edits.add(dataset.root, [(entry.file, None) for entry in photos], st.session_state["adding_to"])
        opening.forget()
        if problems:
            raise UserError(f"Not added: {words.listed(problems, 4)}")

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
        drop_zone(f"Drop photos of **{plain(name)}** here", "adding", keep)
        if st.toggle("Record with the camera", key="recording", persist_state="page"):
            recorder(keep)
            st.caption("Record several short takes in different places, or it learns the room and not the thing.")
    with right:
        if sizes.get(name):
            newest = dataset.examples[dataset.examples["label"] == name].iloc[::-1]
            tick_gallery(dataset, newest, newest["split"], f"added-{names.index(name)}")
        else:
            st.caption(f"There are no photos of {plain(name)} yet.")
