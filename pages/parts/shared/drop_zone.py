"""Where files and folders are dropped."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from core.errors import UserError
from core.media.files import MAX_BYTES, File
from pages.parts.shared import notices
from pages.parts.shared.component import mount


def uploader(label: str, key: str, on_change: Callable[[], None], megabytes: int | None = MAX_BYTES // 10**6) -> None:
    # No list of types: photos are recognised by content, and any other file gets a reason.
    with st.container(key=f"drop-{key}", gap=None):
        st.file_uploader(label, None, True, key, on_change=on_change, max_upload_size=megabytes)
        mount(Path(__file__).with_name("folder_drop.js"), key=f"folders-{key}", height=0)


def drop_zone(label: str, name: str, take: Callable[[list[File]], None]) -> None:
    """An uploader that hands its files over and empties itself. A new key is the only way to empty one."""
    key = f"{name}-{st.session_state.get(f'{name}.drops', 0)}"

    def dropped() -> None:
        if files := [File(file.name, file.getvalue()) for file in st.session_state[key]]:
            st.session_state[f"{name}.drops"] = st.session_state.get(f"{name}.drops", 0) + 1
            try:
                take(files)
            except UserError as problem:
                st.session_state[f"{name}.problem"] = problem

    uploader(label, key, dropped, megabytes=None)
    if problem := st.session_state.pop(f"{name}.problem", None):
        notices.error(problem)
