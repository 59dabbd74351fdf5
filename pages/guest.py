"""Identify, for a guest: send a photo, read the answer."""

import streamlit as st

from core import words
from core.guests import room as limits
from pages.parts.guests.answer_card import answer_card
from pages.parts.guests.sending import photo_picker, try_sample
from pages.parts.shared import notices, visitor
from pages.parts.shared.notices import plain
from pages.parts.shared.samples import samples

room, guest = visitor.here()
st.title("Identify")
with st.container(width=640, gap="xsmall"):
    photo_picker()
    st.caption(
        f"Only you see your photos, and they are not saved. Send up to {limits.MAX_PHOTOS}, "
        f"of {words.size(limits.MAX_BYTES)} each."
    )


# Photos arrive beside the page's connection, and perhaps while it is down, so the page looks for itself. It draws
# everything each time: under load, Streamlit can lose part of a whole-page rerun that a timed fragment asks for.
@st.fragment(run_every=1.5)
def answers() -> None:
    if offer := room.offered:
        card, ahead = offer.model.card, room.turns.ahead_of(guest)
        known = f"{len(card.classes)} kinds" if len(card.classes) > 12 else words.listed(card.classes, 12)
        queue = f" {words.count(ahead, 'guest')} ahead of you." if ahead else ""
        st.markdown(f"**{plain(card.name)}** knows {plain(known)}.{queue}")
    elif room.chosen:
        notices.notes(["The presenter's computer is getting ready. Photos that you send will wait for it."])
    else:
        notices.notes(["The presenter has to choose another model. Photos that you send will wait for it."])
    if not guest.photos:
        samples(try_sample, not offer or offer.model.card.knows_aircraft)
        return
    with st.container(key="replies"):
        for sent in guest.photos:
            with st.container(border=True):
                answer_card(sent, offer)
    st.button("Clear my photos", icon=":material/close:", on_click=room.clear, args=(guest,))


answers()
st.page_link("pages/learn.py", label="Learn how it sees", icon=":material/school:")
