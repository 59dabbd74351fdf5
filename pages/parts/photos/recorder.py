"""Hold a button to record photos."""

from collections.abc import Callable

import streamlit as st

from core.media import camera
from core.media.files import File
from pages.parts.shared.camera import camera_view


def recorder(keep: Callable[[list[File]], None]) -> None:
    def recorded() -> None:
        keep([camera.frame(jpeg) for jpeg in st.session_state["recorder"]["frames"]])

    camera_view(key="recorder", data={"mode": "record"}, on_frames_change=recorded)
