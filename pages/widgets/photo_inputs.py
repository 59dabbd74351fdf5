"""The ways to give photos to Identify. What was given stays while the user visits other pages."""

from dataclasses import dataclass, field
from datetime import datetime

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.datasets import builtin
from core.datasets.listing import Entry, resolve
from core.files import File
from core.recognition.batch import photos_at, without_clutter
from pages.widgets.folder_picker import path_or_browse

WAYS = {"Drop photos": "upload", "A folder": "folder_open", "Camera": "photo_camera"}


@dataclass
class Given:
    uploads: dict[str, Entry] = field(default_factory=dict)  # by upload id, so that two with one name are both kept
    on_disk: list[Entry] = field(default_factory=list)
    in_uploader: set[str] = field(default_factory=set)
    clearings: int = 0  # a new key is the only way to empty an uploader

    @property
    def entries(self) -> list[Entry]:
        return [*without_clutter(list(self.uploads.values())), *self.on_disk] if self.uploads else self.on_disk


def given() -> Given:
    held: Given = st.session_state.setdefault("given", Given())
    return held


def clear() -> None:
    st.session_state["given"] = Given(clearings=given().clearings + 1)


def use_path(text: str) -> None:
    found = photos_at(resolve(text))
    clear()
    given().on_disk = found


def use_spares() -> None:
    use_path(str(builtin.practice_spares()))


def photo_inputs() -> None:
    way = st.segmented_control(
        "Photos", WAYS, default="Drop photos", required=True, format_func=lambda way: f":material/{WAYS[way]}: {way}"
    )
    key = f"{way}-{given().clearings}"
    if way == "Drop photos":
        # No list of types: photos are recognised by content, and other files get a row that says why not.
        with st.container(key="drop"):
            st.file_uploader(
                "Drop photos here", None, True, key, on_change=_follow, args=(key,), label_visibility="collapsed"
            )
    elif way == "A folder":
        path_or_browse("Path of a folder of photos", "identify_path", use_path)
    elif shot := st.camera_input("Camera", key=key, label_visibility="collapsed", width=480):
        _add(shot, f"Camera {datetime.now():%H.%M.%S}.jpg")


def _follow(key: str) -> None:
    """Called only when the user adds or removes files, not when the uploader empties by going off screen."""
    files, held = st.session_state[key], given()
    if any(file.file_id in held.in_uploader for file in files) or not files:
        for removed in held.in_uploader - {file.file_id for file in files}:
            held.uploads.pop(removed, None)
    held.in_uploader = {file.file_id for file in files}
    for file in files:
        _add(file, file.name)


def _add(file: UploadedFile, name: str) -> None:
    if file.file_id not in given().uploads:
        given().uploads[file.file_id] = Entry(File(name, file.getvalue()), file.file_id)
