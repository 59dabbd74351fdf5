"""The ways to give photos to Identify. What was given stays while the user visits other pages."""

from dataclasses import dataclass, field
from datetime import datetime

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.datasets import builtin
from core.datasets.listing import Entry, resolve
from core.errors import UserError
from core.files import File
from core.recognition import folder
from core.recognition.batch import photos_at, without_clutter
from pages.widgets.drop_zone import uploader
from pages.widgets.folder_picker import path_or_browse
from pages.widgets.model_picker import start_on

DROP, FOLDER, SHOT, LIVE = "Drop photos", "A folder", "Take a photo", "Live camera"
ICONS = {DROP: "upload", FOLDER: "folder_open", SHOT: "photo_camera", LIVE: "videocam"}


@dataclass
class Given:
    """Either uploads or a folder: giving one puts the other away."""

    uploads: dict[str, Entry] = field(default_factory=dict)  # by upload id, so that two with one name are both kept
    path: str = ""
    on_disk: list[Entry] = field(default_factory=list)
    in_uploader: set[str] = field(default_factory=set)
    clearings: int = 0  # a new key is the only way to empty an uploader

    @property
    def entries(self) -> list[Entry]:
        return self.on_disk if self.path else without_clutter(list(self.uploads.values()))


def given() -> Given:
    held: Given = st.session_state.setdefault("given", Given())
    return held


def resume() -> None:
    """In a new tab, or after a reload or a restart, go back to the folder that was being identified."""
    if "given" in st.session_state or not (visit := folder.last_visit()):
        return
    try:
        st.session_state["given"] = Given(path=visit.path, on_disk=photos_at(resolve(visit.path)))
    except UserError:
        folder.leave()
        return
    if "model" not in st.session_state:
        st.session_state["way"] = FOLDER
        start_on(visit.model, visit.only, visit.find)


def clear() -> None:
    if given().path:
        folder.leave()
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
        folder.leave()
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
