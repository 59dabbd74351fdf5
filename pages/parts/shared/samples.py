"""Drawings to try at once."""

from collections.abc import Callable

import streamlit as st

from core.datasets import builtin
from core.media.files import File


def samples(identify: Callable[[File], None], knows_aircraft: bool) -> None:
    invitation = "Try one of these drawings." if knows_aircraft else "See what it makes of an aircraft."
    st.markdown(f"##### No photo at hand? {invitation}")
    with st.grid(4, min_column_width=140):
        for file in builtin.samples():
            with st.container(gap="xsmall"):
                st.image(file.read(), width="stretch", alt="A drawing of an aircraft")
                st.button("Identify this", key=f"sample-{file.name}", width="stretch", on_click=identify, args=(file,))
