"""Hold a button to record photos."""

import streamlit as st

from core.curation import edits
from core.datasets.dataset import Dataset
from core.media import camera
from pages.parts.shared import steps
from pages.parts.shared.camera import camera_view


def recorder(dataset: Dataset, label: str) -> None:
    def recorded() -> None:
        steps.attempt(
            edits.add, dataset, [camera.frame(jpeg) for jpeg in st.session_state["recorder"]["frames"]], label
        )

    camera_view(key="recorder", data={"mode": "record"}, on_frames_change=recorded)
