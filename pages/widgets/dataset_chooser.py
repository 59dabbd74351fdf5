"""The ways to bring photos in."""

import streamlit as st

from core.datasets import builtin, cifar, record
from pages.widgets import current_dataset
from pages.widgets.folder_picker import path_or_browse
from pages.widgets.notices import plain


def dataset_chooser() -> None:
    own, practice = st.columns([3, 2])
    with own.card("Your own photos", icon=":material/folder:"):
        st.markdown("A folder or zip with one folder of photos for each **class**: each kind of thing to tell apart.")
        path_or_browse("Path of a folder or zip", "dataset_path", current_dataset.choose)
        if recent := record.recent():
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption("Recent:", width="content")
                for root in recent:
                    name, path = plain(builtin.title(root)), str(root)
                    st.button(name, f"recent-{path}", plain(path), current_dataset.choose, (path,), size="small")
    with practice.card("No photos at hand?", icon=":material/draw:"):
        st.markdown(
            "The app can draw 400 pictures of ten aircraft types in a few seconds. They are drawings, not photos."
        )
        with st.container(horizontal=True):
            current_dataset.practice_button(primary=not current_dataset.chosen())
            st.button(
                f"Use {cifar.TITLE}",
                help="60,000 tiny photos of animals and vehicles, to try the Small CNN on. A 170 MB download.",
                icon=":material/download:",
                on_click=current_dataset.choose,
                args=(cifar.NAME,),
            )
