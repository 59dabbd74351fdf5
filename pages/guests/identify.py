"""Identify, for a guest: send a photo, read the answer."""

import streamlit as st

from core import words
from core.guests import room as limits
from core.guests.room import Sent
from pages.guests import visitor
from pages.widgets import notices, pictures
from pages.widgets.first_visit import samples
from pages.widgets.notices import plain
from pages.widgets.photo_detail import verdict_line

room, guest = visitor.here()
st.title("Identify")
with st.container(width=640, gap="xsmall"):
    if offer := room.offered:
        card = offer.model.card
        known = f"{len(card.classes)} kinds" if len(card.classes) > 12 else words.listed(card.classes, 12)
        st.markdown(f"**{plain(card.name)}** knows {plain(known)}.")
    visitor.photo_picker()
    st.caption(
        f"Only you see your photos, and they are not saved. Send up to {limits.MAX_PHOTOS}, "
        f"of {words.size(limits.MAX_BYTES)} each."
    )
if not guest.photos:
    samples(visitor.try_sample)
    st.page_link("pages/learn.py", label="Learn how it sees", icon=":material/school:")
    st.stop()
was_waiting = bool(guest.waiting)


def answer_card(sent: Sent) -> None:
    st.text(sent.name)
    if not (reply := sent.reply):
        st.caption(":material/hourglass_top: Waiting for its turn…")
    elif not reply.answer.guess:
        notices.error(reply.answer.error)
    else:
        pictures.private(reply.marked, sent.name)
        verdict_line(reply.card, reply.answer.guess)
        pictures.shares(reply.answer.guess.top)


@st.fragment(run_every=2 * notices.REFRESH if was_waiting else None)
def answers() -> None:
    if was_waiting and not guest.waiting:
        st.rerun()
    if was_waiting and not room.offered:
        notices.notes(["The presenter's computer is getting ready. Your photos are in the queue."])
    elif was_waiting and (ahead := room.turns.ahead_of(guest)):
        st.caption(f"{words.count(ahead, 'guest')} ahead of you.")
    with st.grid(3, min_column_width=280):
        for sent in guest.photos:
            with st.container(border=True):
                answer_card(sent)


answers()
with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Clear my photos", icon=":material/close:", on_click=room.clear, args=(guest,))
    st.page_link("pages/learn.py", label="Learn how it sees", icon=":material/school:")
