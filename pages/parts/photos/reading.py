"""How the folder was read, and the other ways to read it."""

import streamlit as st

from core import words
from core.datasets.dataset import Dataset
from pages.parts.shared import current_dataset
from pages.parts.shared.notices import plain
from pages.parts.shared.readings import class_strip, offer_cards


def how_it_was_read(dataset: Dataset) -> None:
    if not dataset.offers:
        return
    used, *others = dataset.offers
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(used.description)}.**")
            label = f"Not right? {words.count(len(others), 'other way')} to read it"
            wanted = others and st.toggle(label, key=f"other-readings-{hash((dataset.root, used.key))}")
        class_strip(used)
    if wanted:
        offer_cards(others, current_dataset.read_as)
