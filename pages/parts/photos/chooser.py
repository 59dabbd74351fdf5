"""The ways to bring photos in."""

import streamlit as st

from core.datasets import builtin, cifar, managed, record
from pages.parts.shared import current_dataset
from pages.parts.shared.drop_zone import drop_zone
from pages.parts.shared.folder_picker import path_or_browse
from pages.parts.shared.notices import plain

KAGGLE = "https://www.kaggle.com/datasets/a2015003713/militaryaircraftdetectiondataset"


def dataset_chooser() -> None:
    yours, others = st.columns([3, 2])
    with yours.card("Photos that you have", icon=":material/folder:"):
        st.markdown(
            "A folder or zip, with a folder of photos for each **class**: each kind of thing to tell apart. "
            "Labelled downloads and unsorted piles work too. Your files are never changed."
        )
        path_or_browse("Path of a folder or zip", "dataset_path", current_dataset.choose)
        drop_zone(
            "Or drop a folder or zip here, and the app keeps a copy",
            "dataset_drop",
            lambda files: current_dataset.choose(managed.keep_dropped(files)),
        )
        if recent := dict.fromkeys([*record.recent(), *managed.every(), *record.lost()]):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.caption("Recent:", width="content")
                for root in recent:
                    name = plain(builtin.title(root)) + " (not found)" * (not root.exists())
                    where = "Kept by the app" if managed.is_managed(root) else plain(root)
                    st.button(name, f"recent-{root}", where, current_dataset.choose, (root,), size="small")
        st.caption(
            f"For real aircraft, download the [Military Aircraft Detection Dataset]({KAGGLE}) from Kaggle, then "
            "browse to its zip. There is no need to unzip it."
        )
    with others.card("No photos at hand?", icon=":material/draw:", height="content"):
        st.markdown("The app can draw 400 pictures of ten aircraft types in seconds. They are drawings, not photos.")
        with st.container(horizontal=True):
            current_dataset.practice_button(primary=not current_dataset.chosen())
            st.button(
                f"Use {cifar.TITLE}",
                help="60,000 tiny photos of animals and vehicles, to try the Small CNN on. A 170 MB download.",
                icon=":material/download:",
                on_click=current_dataset.choose,
                args=(cifar.NAME,),
            )
    with others.card("Make classes here", icon=":material/add_a_photo:", height="content"):
        st.markdown("Name each class, then drop photos on it or record some with the camera.")
        st.button("Start from nothing", on_click=lambda: current_dataset.choose(managed.blank()))
