"""Train a small CNN with one click."""

import streamlit as st

from core import words
from core.datasets import builtin, opening
from core.errors import UserError
from core.lessons.last_run import one_click_settings
from core.training.start import start_training
from pages.parts.shared import current_dataset, notices, work

WANTED = "small_cnn_wanted"


def train_small_cnn() -> None:
    source = current_dataset.chosen()
    label = "Train a small CNN on " + ("your photos" if source else "the practice set")
    if st.button(label, icon=":material/model_training:", help="It starts from random numbers, and you can watch."):
        current_dataset.choose(source or builtin.PRACTICE)
        st.session_state[WANTED] = True
    if not st.session_state.get(WANTED):
        return
    task = opening.opening(st.session_state[current_dataset.CHOSEN])
    if not work.succeeded(task, patience=1):
        return
    del st.session_state[WANTED]
    dataset = task.result()
    settings = one_click_settings(dataset)
    try:
        start_training(dataset, settings, f"Small CNN of {dataset.name}"[: words.MAX_NAME])
    except UserError as problem:
        notices.error(problem)
        return
    st.session_state["recipe"] = settings.recipe
    st.switch_page("pages/train.py")
