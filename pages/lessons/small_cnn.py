"""Train a small CNN with one click, and watch its first filters form."""

import streamlit as st

from core import jobs, words
from core.datasets import builtin, opening
from core.errors import UserError
from core.lessons.last_run import by_heart, filter_history, one_click_settings
from core.training.start import history, start_training
from pages.lessons import figures
from pages.lessons.board import Frame, board
from pages.widgets import current_dataset, notices

WANTED = "small_cnn_wanted"


def train_small_cnn() -> None:
    source = current_dataset.chosen()
    label = "Train a small CNN on " + ("your photos" if source else "the practice set")
    if st.button(label, icon=":material/model_training:", help="It starts from random numbers, and you can watch."):
        current_dataset.choose(source or builtin.PRACTICE)
        st.session_state[WANTED] = True
    if not st.session_state.get(WANTED):
        return
    task = opening.opening(st.session_state[current_dataset.CHOSEN]).task
    if not notices.finished(task, patience=1):
        return
    del st.session_state[WANTED]
    if task.error:
        notices.error(task.error)
        return
    dataset = task.result()
    settings = one_click_settings(dataset)
    try:
        start_training(dataset, settings, f"Small CNN of {dataset.name}"[: words.MAX_NAME])
    except UserError as problem:
        notices.error(problem)
        return
    st.session_state["recipe"] = settings.recipe
    st.switch_page("pages/train.py")


def changing_filters(status: jobs.Status) -> None:
    """The newest while it learns, and afterwards a replay. Other recipes publish none, and get nothing."""
    moments = filter_history(status)
    if not moments:
        return
    frames = [
        Frame(
            f"After epoch {m.after}" if m.after else "At the start",
            {"now": figures.filter_tiles(m.filters, m.count, 16)},
        )
        for m in (moments[-1:] if status.state == "running" else moments)
    ]
    if status.state == "done" and (advice := by_heart(history(status))):
        notices.notes([advice])
    caption = "They begin as noise. Given enough photos, they turn into detectors of edges and colours by themselves."
    with st.card("The first layer's filters", caption=caption):
        board("filters", figures.slot("now"), frames, start=len(frames) - 1, seconds=4)
