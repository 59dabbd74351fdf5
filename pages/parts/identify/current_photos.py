"""The photos that Identify is working on, started again only when the photos, the model or the switch change."""

import streamlit as st

from core.background import tasks
from core.background.tasks import Task
from core.models.choice import Choice
from core.models.model import Model
from core.recognition import last_folder
from core.recognition.answer import Answer
from core.recognition.identification import Identification
from pages.parts.shared import work
from pages.parts.shared.given_photos import given

TOPIC = "identifying"
HELD = "identifying.folder"  # the key of this tab's task among the app's


def running(model: Model, find: bool) -> Task[list[Answer]] | None:
    """Its key is the Identification. A folder belongs to the app, so that a reload does not disturb it."""
    wanted = Identification(model, given().entries, find)
    if st.session_state.get(HELD, wanted) != wanted:
        tasks.of_app.forget(TOPIC, st.session_state.pop(HELD))
    if given().path or not wanted.entries:
        work.of_tab().forget(TOPIC)
    if not given().path:
        return work.of_tab().ensure(TOPIC, wanted.run, wanted) if wanted.entries else None
    last_folder.remember(given().path, Choice.of(model, find))
    task = tasks.of_app.ensure(TOPIC, wanted.run, wanted, keep=2)
    st.session_state[HELD] = task.key
    return task


def leave_folder() -> None:
    if HELD in st.session_state:
        tasks.of_app.forget(TOPIC, st.session_state.pop(HELD))
    last_folder.forget()
