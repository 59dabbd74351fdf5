"""Who is looking at the page, in guest mode."""

import logging

import streamlit as st

from core.errors import UserError
from core.files import File
from core.guests import room
from core.guests.gate import NO_KEY, PHOTO_PATH
from core.guests.room import Guest, Room
from pages.widgets import notices
from pages.widgets.component import mount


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


def photo_picker() -> None:
    data = {"path": PHOTO_PATH, "most": room.MAX_BYTES, "tooLarge": room.TOO_LARGE}
    mount("photo_picker", key="photo-picker", data=data)


def try_sample(file: File) -> None:
    current, guest = here()
    try:
        current.send(guest, file)
    except UserError as refusal:
        st.toast(notices.plain(refusal), icon=":material/error:")


def show_failure(failure: Exception) -> bool:
    """The cause goes to the presenter's terminal."""
    logging.getLogger(__name__).error("A guest's page failed: %r", failure)
    notices.error(room.FAILED)
    return True
