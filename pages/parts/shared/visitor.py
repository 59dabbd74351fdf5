"""Who is looking at the page, in guest mode."""

import logging

import streamlit as st

from core.guests import room
from core.guests.gate import NO_KEY
from core.guests.room import Guest, Room
from core.media.files import File
from pages.parts.shared import notices


def is_guest() -> bool:
    """The presenter counts as one: their screen is on the wall."""
    return room.current() is not None


def here() -> tuple[Room, Guest]:
    current = room.current()
    guest = current and current.guest(st.context.cookies.get(current.cookie))
    if not current or not guest:
        notices.error(NO_KEY)
        st.stop()
    return current, guest


def own_photos() -> list[File]:
    return [File(sent.name, sent.reply.small) for sent in here()[1].photos if sent.reply and sent.reply.small]


def show_failure(failure: Exception) -> bool:
    """The cause goes to the presenter's terminal."""
    logging.getLogger(__name__).error("A guest's page failed: %r", failure)
    notices.error(room.FAILED)
    return True
