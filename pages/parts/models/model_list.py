"""Every saved model, newest first, with what can be done to it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core import words
from core.models import disk_usage, library
from core.models.card import Card
from core.reports.description import particulars
from core.training.retraining import can_train_again
from pages.parts.models import actions
from pages.parts.shared import pictures
from pages.parts.shared.notices import plain

PER_PAGE = 10
USE = "Identify photos"
MENU = {USE: "travel_explore", "Rename": "edit", "Train again": "replay", "Delete": "delete"}


def model_list(cards: Sequence[Card]) -> None:
    place = st.container()
    for card in pictures.one_page(pd.DataFrame({"card": cards}), "models", PER_PAGE)["card"]:
        with place.container(border=True):
            _row(card)


def unusable_list(models: Sequence[library.Unusable]) -> None:
    for model in models:
        about, buttons = st.container(border=True).columns([8, 2], vertical_alignment="center")
        with about.container(gap=None):
            st.markdown(f"**{plain(model.name)}** :orange-badge[:material/warning: Cannot be opened]")
            st.caption(plain(f"{model.reason} Its folder is {library.folder(model.id)}."))
        with buttons.container(horizontal=True, horizontal_alignment="right"):
            if st.button("Delete", icon=":material/delete:", key=f"delete-{model.id}"):
                actions.begin("Delete", model)


def _row(card: Card) -> None:
    about, score, buttons = st.columns([5, 1.6, 3.4], vertical_alignment="center")
    with about.container(gap=None):
        st.markdown(f"**{plain(card.name)}**")
        size = words.size(max(disk_usage.size_of([library.folder(card.id)]), 10**6))
        st.caption(plain(" · ".join([*particulars(card), size])))
    if (run := card.training) and run.tested:
        score.markdown(f"**{run.accuracy:.1%}** right  \n:small[:gray[{run.right:,} of {run.tested:,} test photos]]")
    else:
        score.caption("No score")
    with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        if st.button("Results", icon=":material/insights:", key=f"results-{card.id}"):
            _go("pages/results.py", card)
        if st.button("Export", icon=":material/download:", key=f"export-{card.id}"):
            actions.begin("Export", card)
        choices = [choice for choice in MENU if choice != "Train again" or can_train_again(card)]
        chosen = st.menu_button("More", choices, key=f"more-{card.id}", format_func=_with_icon)
        if chosen == USE:
            _go("pages/identify.py", card)
        elif chosen:
            actions.begin(chosen, card)


def _with_icon(choice: str) -> str:
    return f":material/{MENU[choice]}: {choice}"


def _go(page: str, card: Card) -> None:
    st.session_state["model"] = card.id
    st.switch_page(page)
