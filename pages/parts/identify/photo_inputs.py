"""The ways to give photos to Identify."""

from datetime import datetime

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.datasets import builtin
from core.errors import UserError
from core.media.files import File
from core.media.listing import Entry, resolve
from core.media.selection import photos_at
from core.recognition import last_folder
from pages.parts.identify import current_photos
from pages.parts.shared.drop_zone import uploader
from pages.parts.shared.folder_picker import path_or_browse
from pages.parts.shared.given_photos import Given, given
from pages.parts.shared.model_picker import start_on

DROP, FOLDER, SHOT, LIVE = "Drop photos", "A folder", "Take a photo", "Live camera"
ICONS = {DROP: "upload", FOLDER: "folder_open", SHOT: "photo_camera", LIVE: "videocam"}


def resume() -> None:
    """In a new tab, or after a reload or a restart, go back to the folder that was being identified."""
    if "given" in st.session_state or not (last := last_folder.recall()):
        return
    try:
        st.session_state["given"] = Given(path=last.path, on_disk=photos_at(resolve(last.path)))
    except UserError:
        current_photos.leave_folder()
        return
    if "model" not in st.session_state:
        st.session_state["way"] = FOLDER
        start_on(last)


def clear() -> None:
    if given().path:
        current_photos.leave_folder()
    st.session_state["given"] = Given(clearings=given().clearings + 1)


def use_path(text: str) -> None:
    path = resolve(text)
    found = photos_at(path)
    clear()
    given().path, given().on_disk = str(path), found


def use_spares() -> None:
    for entry in photos_at(builtin.practice_spares()):
        use_file(entry.file.loaded(), f"spare {entry.file.name}")


def use_file(file: File, key: str) -> None:
    if given().path:
        current_photos.leave_folder()
        given().path, given().on_disk = "", []
    given().uploads.setdefault(key, Entry(file, key))


def photo_inputs() -> str:
    """Returns the way that is chosen."""
    st.session_state.setdefault("way", DROP)
    way = st.segmented_control(
        "Photos",
        ICONS,
        required=True,
        format_func=lambda way: f":material/{ICONS[way]}: {way}",
        key="way",
        wrap=True,
        persist_state="session",
    )
    key = f"identify-{given().clearings}"
    if way == DROP:
        uploader("Drop one photo, hundreds, or a folder", key, lambda: _follow(st.session_state[key]))
    elif way == FOLDER:
        path_or_browse("Path of a folder of photos", "identify_path", use_path)
        if given().path:
            st.text(given().path)
    elif way == SHOT and (
        shot := st.camera_input("Camera", key=f"shot-{key}", label_visibility="collapsed", width=420)
    ):
        use_file(File(f"Camera {datetime.now():%H.%M.%S}.jpg", shot.getvalue()), shot.file_id)
    return str(way)


def _follow(files: list[UploadedFile]) -> None:
    held, now = given(), {file.file_id for file in files}
    # An uploader also empties by going off screen. If none of its files is left and others came, that is what happened.
    if now & held.in_uploader or not now:
        for removed in held.in_uploader - now:
            held.uploads.pop(removed, None)
    held.in_uploader = now
    for file in files:
        if file.file_id not in held.uploads:
            use_file(File(file.name, file.getvalue()), file.file_id)
