"""Where a class is chosen or typed."""

import streamlit as st


def class_box(classes: list[str], prompt: str, key: str) -> str | None:
    """Choose a class, or type a new one."""
    return st.selectbox(
        prompt,
        classes,
        None,
        key=key,
        placeholder=prompt,
        accept_new_options=True,
        label_visibility="collapsed",
        width=230,
    )
