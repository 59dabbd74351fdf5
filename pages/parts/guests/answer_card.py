"""One of a guest's photos, with its answer."""

import streamlit as st

from core.guests.room import Offer, Sent
from pages.parts.shared import notices, pictures
from pages.parts.shared.verdict import verdict_line


def answer_card(sent: Sent, offer: Offer | None) -> None:
    st.text(sent.name)
    if not (reply := sent.reply):
        st.caption(":material/hourglass_top: Waiting for its turn…")
    elif not reply.answer.guess:
        notices.error(reply.answer.error)
    else:
        if not (offer and offer.is_behind(reply)):
            earlier = notices.plain(reply.card.name)
            st.caption(f":material/history: From an earlier model, “{earlier}”. Send it again for a new answer.")
        pictures.private(reply.marked, sent.name)
        verdict_line(reply.card, reply.answer.guess)
        pictures.shares(reply.answer.guess.top)
