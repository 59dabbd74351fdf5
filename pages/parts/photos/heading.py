"""A dataset's name, and what can be done to it as a whole."""

import streamlit as st

from core import words
from core.curation import edits
from core.datasets import managed, opening
from core.datasets.dataset import Dataset
from pages.parts.shared import current_dataset, steps
from pages.parts.shared.notices import plain


def name_and_buttons(dataset: Dataset, is_growing: bool) -> None:
    st.title(plain(dataset.name))
    with st.popover("Rename", icon=":material/edit:", key=f"title-{steps.turn()}"), st.form("title", border=False):
        typed = st.text_input("Name of the dataset", dataset.name, max_chars=words.MAX_NAME)
        if st.form_submit_button("Save the name", type="primary"):
            steps.make(edits.rename, dataset, typed)
    if managed.is_managed(dataset.root):
        with st.popover("Delete", icon=":material/delete:", key=f"delete-{hash(dataset.root)}"):
            size = words.count(len(dataset.examples) + len(dataset.left_out), "photo")
            st.markdown(
                f"This deletes **{plain(dataset.name)}** for good, with the app's copies of its {size} and your "
                "corrections to them. It cannot be undone. Models that learned from it stay."
            )
            key = f"deleting-{hash(dataset.root)}"
            st.button("Delete these photos", key, type="primary", on_click=current_dataset.delete, args=(dataset.root,))
    st.button("Scan again", icon=":material/refresh:", on_click=opening.forget)
    st.button(
        "Next: train",
        type="primary",
        icon=":material/arrow_forward:",
        icon_position="right",
        disabled=bool(dataset.untrainable) and not is_growing,
        on_click=st.session_state.update,  # a drop may start the page again before it gets this far
        args=({"onward": True},),
    )
    if st.session_state.pop("onward", False):
        st.switch_page("pages/train.py")
