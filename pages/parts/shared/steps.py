"""Making a step, and the line that says what the last one did, with Undo and Redo. Every page has the same."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from core.curation.edits import Unchanged
from core.curation.outcome import outcome
from core.datasets import builtin, opening
from core.datasets.decisions.ledger import Ledger
from core.errors import UserError
from pages.parts.shared import notices, work
from pages.parts.shared.component import mount
from pages.parts.shared.notices import plain

TURN, PROBLEM, REDONE = "steps.turn", "steps.problem", "steps.redone"


def turn() -> int:
    """For the key of a widget that makes a step: once it has acted, it is another widget, and a late click is lost."""
    return int(st.session_state.get(TURN, 0))


def make(change: Callable[..., object], *arguments: Any) -> None:
    attempt(change, *arguments)
    st.rerun()


def attempt(change: Callable[..., object], *arguments: Any) -> None:
    """For a callback, after which the page is drawn again anyway."""
    st.session_state[TURN] = turn() + 1
    try:
        change(*arguments)
    except UserError as problem:
        st.session_state[PROBLEM] = problem


def last_step(ledger: Ledger, root: Path | None = None) -> None:
    """With the dataset's `root`, it also says what the step came to there, once this tab has made one."""
    history, problem = ledger.history, st.session_state.pop(PROBLEM, None)

    def redo(at: float) -> None:
        ledger.redo(at)
        st.session_state[REDONE] = ledger.history.version

    def undo(at: float) -> None:
        ledger.undo(at)
        st.session_state.pop(REDONE, None)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if history.done or history.undone:
            words = st.container(gap=None)
            for label, steps, action in (("Undo", history.done, undo), ("Redo", history.undone, redo)):
                at, summary = (steps[-1].at, plain(f"{label}: {steps[-1].summary}")) if steps else (0, None)
                icon = f":material/{label.lower()}:"
                st.button(label, f"{label}-{at}", summary, action, (at,), icon=icon, disabled=not steps, size="small")
            with words:
                if history.undone and st.session_state.get(REDONE) != history.version:
                    st.markdown(f"Undone: {plain(history.undone[-1].summary)}.")
                else:
                    st.markdown(f":material/check: {plain(history.done[-1].summary)}.")
                    if root and root.exists() and (turn() or opening.opened(root)):
                        _outcome(root)
        mount(Path(__file__).with_name("single_click.js"), key="single-click", height=0, width=1)
    if isinstance(problem, Unchanged):
        st.toast(plain(problem), icon=":material/info:")
    elif problem:
        notices.error(problem)


def _outcome(root: Path) -> None:
    task = opening.opening(builtin.name_or_path(root))

    @st.fragment(run_every=work.REFRESH)
    def wait() -> None:
        if task.ended():
            st.rerun()

    if not task.ended(within=0.2):
        wait()
    elif task.succeeded and (text := outcome(task.result())):
        st.caption(plain(text))
