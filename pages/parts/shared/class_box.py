"""Where a class is chosen or typed."""

import streamlit as st

from core.curation import edits
from pages.parts.shared.notices import plain

MOST_SUGGESTED = 4


def class_box(classes: list[str], prompt: str, key: str) -> str | None:
    """Choose a class, or type a new one. Enter takes what was typed, so half a name is asked about."""
    typed = st.selectbox(
        prompt,
        classes,
        None,
        key=key,
        placeholder=prompt,
        accept_new_options=True,
        label_visibility="collapsed",
        width=230,
    )
    if not typed or not (longer := edits.part_of(typed, classes)[:MOST_SUGGESTED]):
        return typed
    meanings = {name: f"I mean **{plain(name)}**" for name in longer} | {typed: f"A new class, “{plain(typed)}”"}
    pressed = [
        name
        for name, label in meanings.items()
        if st.button(label, f"{key}-{name}", type="primary" if name in longer else "secondary")
    ]
    return pressed[0] if pressed else None
