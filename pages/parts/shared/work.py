"""Work in the background, as every page shows it: its progress, then any error with Retry."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.background.tasks import Registry, Task
from pages.parts.shared import notices
from pages.parts.shared.notices import plain

REFRESH = 0.5  # seconds between looks at work in progress


def of_tab() -> Registry:
    """For work that is let go with the browser's tab."""
    registry: Registry = st.session_state.setdefault("tasks", Registry())
    return registry


def succeeded(
    task: Task[Any],
    patience: float = 0.3,
    stop: Callable[[], None] | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> bool:
    """Whether it has its result. Until then, shows how it stands, and runs the page again when it ends."""

    @st.fragment(run_every=REFRESH / 2)
    def watch() -> None:
        if task.ended():
            st.rerun()
        progress(*task.progress, stop=stop)
        meanwhile()

    if not task.ended(within=patience):
        watch()
        return False
    if task.error:
        failure(task.error, task.retry, key=id(task))
    return task.succeeded


def progress(
    message: str, done: float, total: float, stop: Callable[[], None] | None = None, stopping: bool = False
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(
            min(done / total, 1.0) if total else 0.0, plain(message) + (f" · {done / total:.0%}" if total else "…")
        )
        if stop:
            st.button("Stop", icon=":material/stop_circle:", on_click=stop, disabled=stopping)


def failure(message: str, retry: Callable[[], object], key: object, label: str = "Retry") -> None:
    if message:
        notices.error(message)
    if st.button(label, type="primary", icon=":material/refresh:", key=f"retry-{key}"):
        retry()
        st.rerun()
