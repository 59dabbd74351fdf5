"""Invite, for the presenter alone: the code to scan, and which model the guests use."""

import segno
import streamlit as st

from core.lessons import inside
from core.networks.published import EFFICIENTNET
from pages.parts.guests.offer_picker import offer_picker
from pages.parts.shared import visitor
from pages.parts.shared.opened_network import opened

room, presenter = visitor.here()
if not presenter.is_presenter:
    st.stop()
link = room.link(room.guest_key)

code, settings = st.columns([5, 4], gap="large")
with code:
    picture = segno.make(link, error="m").png_data_uri(scale=16)
    st.html(f'<img class="qr-code" src="{picture}" alt="The QR code of the link below">')
    st.code(link, language=None, wrap_lines=True)
with settings:
    st.title("Try it on your phone")
    st.markdown("1. Join the same Wi-Fi as this computer.\n2. Point your camera at the code.\n3. Send a photo.")
    if "//127." in link:
        st.warning("This link works on this computer only. For phones, leave out `--host`.", icon=":material/warning:")

    @st.fragment(run_every=2)
    def attendance() -> None:
        guests = room.guests()
        with st.container(horizontal=True, gap="large"):
            st.metric("Guests", sum(bool(guest.tabs) and not guest.is_presenter for guest in guests), width="content")
            st.metric("Photos answered", f"{room.answered:,}", width="content")
            st.metric("Waiting", sum(guest.waiting for guest in guests), width="content")

    attendance()
    with st.card("What guests use", height="content"):
        offer_picker(room)
        st.caption("Guests see its name and its classes, never your photos.")
    if not inside.is_open(EFFICIENTNET):
        with st.expander("Get lesson 10 ready for guests", key="last-lesson", on_change="rerun") as last_lesson:
            if last_lesson.open and opened(None):
                st.markdown("It is ready.")
