"""A model's answer in one line."""

import streamlit as st

from core.models.card import Card
from core.models.ready_made import full_name
from core.recognition.answer import Guess, Verdict
from pages.parts.shared.notices import plain

VERDICTS = {
    Verdict.SURE: ":green-badge[:material/check_circle: Sure]",
    Verdict.UNSURE: ":orange-badge[:material/help: Unsure]",
    Verdict.UNFAMILIAR: ":gray-badge[:material/block: Unfamiliar]",
}


def verdict_line(card: Card, guess: Guess) -> None:
    if guess.verdict == Verdict.UNFAMILIAR:
        st.markdown(f"**Not like anything I was taught** {VERDICTS[guess.verdict]}")
    else:
        st.markdown(f"**{plain(guess.predicted)}** {VERDICTS[guess.verdict]} {plain(full_name(card, guess.predicted))}")
