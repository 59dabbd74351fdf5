"""How a guest sends photos."""

from pathlib import Path

import streamlit as st

from core.errors import UserError
from core.guests import room
from core.guests.gate import PHOTO_PATH
from core.media.files import File
from pages.parts.shared import notices
from pages.parts.shared.component import mount
from pages.parts.shared.visitor import here


def photo_picker() -> None:
    data = {"path": PHOTO_PATH, "most": room.MAX_BYTES, "tooLarge": room.TOO_LARGE}
    mount(Path(__file__).with_name("photo_picker.js"), key="photo-picker", data=data)


def try_sample(file: File) -> None:
    current, guest = here()
    try:
        current.send(guest, file)
    except UserError as refusal:
        st.toast(notices.plain(refusal), icon=":material/error:")
