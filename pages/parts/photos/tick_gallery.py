"""A gallery in which photos can be ticked, then filed under another class or left out."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd
import streamlit as st

from core.datasets import edits
from core.datasets.dataset import Dataset
from pages.parts.shared import current_dataset, pictures
from pages.parts.shared.class_box import class_box
from pages.parts.shared.component import ignore, mount

Action = Callable[[pd.DataFrame], object]
PER_PAGE = 20


@st.fragment
def tick_gallery(
    dataset: Dataset, photos: pd.DataFrame, captions: pd.Series, key: str, first: Mapping[str, Action] | None = None
) -> None:
    """`first` are buttons that come before the usual ones, each given the ticked rows."""
    bar, place = st.container(horizontal=True, vertical_alignment="center"), st.container()
    shown = pictures.one_page(photos, key, PER_PAGE)
    tiles = list(zip(pictures.thumbnails(shown), captions[shown.index], shown["file"], strict=True))
    version = f"{key}-{id(dataset)}-{hash((*shown['id'], *shown['file']))}"
    with place:
        state = mount(
            Path(__file__).with_suffix(".js"), key=version, data={"tiles": tiles, "width": 135}, on_ticked_change=ignore
        )
    with bar:
        ticked = photos if st.checkbox(f"All {len(photos):,}", key=f"all-{version}") else shown.iloc[state.ticked or []]
        if ticked.empty:
            st.button(
                "Click photos to fix them",
                icon=":material/touch_app:",
                type="tertiary",
                disabled=True,
                key=f"hint-{key}",
            )
            return
        actions = {**(first or {}), "Leave out": lambda rows: edits.leave_out(dataset.root, list(rows["id"]))}
        for label, action in actions.items():
            if st.button(label, key=f"{label}-{key}", type="primary" if label in (first or {}) else "secondary"):
                current_dataset.edit(action, ticked)
        if name := class_box(dataset.classes, f"File {len(ticked):,} under…", f"under-{version}"):
            current_dataset.edit(edits.relabel, dataset.root, list(ticked["id"]), name)
