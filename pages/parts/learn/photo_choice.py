"""The photo that the lessons work on."""

from functools import lru_cache

import numpy as np
import streamlit as st

from core.datasets import builtin
from core.media import photos
from core.media.files import File, FileError
from core.networks.published import SIDE
from pages.parts.shared import notices, visitor
from pages.parts.shared.board import put
from pages.parts.shared.given_photos import given

MOST = 30  # of the photos given to Identify


@lru_cache(maxsize=8)
def square(file: File) -> np.ndarray:
    return photos.squash(photos.decode(file).image, SIDE)


def photo_choice() -> np.ndarray:
    """What a network would see of the user's photo, or of a drawing until they give one."""
    theirs = visitor.own_photos() if visitor.is_guest() else _given()
    files = [*theirs, *builtin.samples()]
    with st.popover("Change the photo" if theirs else "Use your own photo", icon=":material/add_photo_alternate:"):
        if visitor.is_guest():
            st.page_link("pages/guest.py", label="Send one on Identify", icon=":material/travel_explore:")
        else:
            st.file_uploader("A photo of your own", key="learn_upload", on_change=_take_upload)
        places = {f"{file.name} ({place + 1})": file for place, file in enumerate(files)}
        chosen = st.selectbox(
            "Or choose one",
            places,
            key=f"learn_photo-{hash(tuple(theirs))}",
            persist_state="session",
            on_change=put,
            args=("spot", None),
        )
    try:
        return (square.__wrapped__ if visitor.is_guest() else square)(places[chosen])  # no cache keeps a guest's
    except FileError as problem:
        notices.error(f"{places[chosen].name}: {problem} A drawing stands in for it.")
        return square(builtin.samples()[0])


def _given() -> list[File]:
    return [*st.session_state.get("learn_photos", []), *(entry.file for entry in given().entries[:MOST])]


def _take_upload() -> None:
    upload = st.session_state["learn_upload"]
    st.session_state["learn_photos"] = [File(upload.name, upload.getvalue())] if upload else []
    put("spot", None)
