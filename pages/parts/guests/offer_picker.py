"""The presenter's choice of model. The room holds it, and every Invite tab follows the room."""

import streamlit as st

from core.guests.room import Offer, Room
from core.models.choice import Choice
from core.storage import workspace
from pages.parts.shared import work
from pages.parts.shared.model_picker import find_switch, picked_model, start_on
from pages.parts.shared.notices import plain

SHOWN, SCOPE = "invite.shown", "invite.scope"


def offer_picker(room: Room) -> None:
    room.follow_library()
    offer, _ = standing = _standing(room)
    if st.session_state.get(SHOWN) != standing:
        # New widgets, so that nothing that the browser still holds for the old ones can pass for a click.
        st.session_state[SHOWN], st.session_state[SCOPE] = standing, workspace.new_id()
        if offer:
            start_on(Choice.of(offer.model, offer.find), st.session_state[SCOPE])
    warning = st.empty()
    if model := picked_model(scope := st.session_state[SCOPE]):
        find = find_switch(model, scope)
        if not offer or Choice.of(model, find) != Choice.of(offer.model, offer.find):
            st.session_state[SHOWN] = room.offer(model, find), model.card.name
    if room.withdrawn:
        meanwhile = "Guests keep the model before it" if room.chosen else "Guests' photos are waiting"
        gone = f"“{plain(room.withdrawn)}” was deleted or is damaged. {meanwhile}. Choose another model."
        warning.warning(gone, icon=":material/warning:")
    if room.preparing:
        work.succeeded(room.preparing)

    @st.fragment(run_every=1)
    def follow() -> None:
        if st.session_state[SHOWN] != _standing(room):
            st.rerun()

    follow()


def _standing(room: Room) -> tuple[Offer | None, str]:
    offer = room.chosen
    return offer, offer.model.card.name if offer else ""
