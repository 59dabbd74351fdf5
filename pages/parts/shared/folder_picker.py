"""Choose a folder on this computer with the mouse."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.errors import UserError
from core.media import browsing
from pages.parts.shared import notices
from pages.parts.shared.notices import plain

MAX_SHOWN = 300
HERE = "folder_picker.here"


def path_or_browse(label: str, key: str, choose: Callable[[str], None]) -> None:
    """A Browse button beside a box for a pasted path. `choose` is given either, and may raise a UserError."""

    def typed() -> None:
        if text := st.session_state[key].strip():
            try:
                choose(text)
                st.session_state[key] = ""
            except UserError as problem:
                st.session_state[f"{key}.problem"] = problem

    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Browse…", icon=":material/folder_open:", key=f"{key}.browse"):
            browse(choose)
        st.text_input(label, key=key, on_change=typed, placeholder="or paste a path", label_visibility="collapsed")
    if problem := st.session_state.pop(f"{key}.problem", None):
        notices.error(problem)


@st.dialog("Choose a folder", width="medium")
def browse(choose: Callable[[str], None]) -> None:
    here: Path = st.session_state.setdefault(HERE, Path.home())
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Up", icon=":material/arrow_upward:", disabled=here == here.parent, on_click=_go, args=(here.parent,))
        for name, place in browsing.starting_points().items():
            st.button(
                plain(name), key=f"place-{place}", type="tertiary", on_click=_go, args=(place,), icon=":material/star:"
            )
    st.text(str(here))
    inside, chosen = browsing.inside(here), None
    with st.container(height=320, gap=None):
        for index, path in enumerate(inside[:MAX_SHOWN]):
            name, key = plain(browsing.shown_name(path)), f"inside-{index}"
            if path.is_dir():
                st.button(name, key=key, type="tertiary", icon=":material/folder:", on_click=_go, args=(path,))
            elif st.button(name, key=key, type="tertiary", icon=":material/folder_zip:"):
                chosen = path
        if len(inside) > MAX_SHOWN:
            st.caption(f"And {len(inside) - MAX_SHOWN:,} more. To reach one of those, paste its path.")
        elif not inside:
            st.caption("There are no folders inside this one.")
    if st.button("Use this folder", type="primary", icon=":material/check:") or chosen:
        try:
            choose(str(chosen or here))
        except UserError as problem:
            notices.error(problem)
        else:
            st.rerun()


def _go(folder: Path) -> None:
    st.session_state[HERE] = folder
