"""The photos that Identify is working on, started again only when the photos, the model or the switch change."""

import streamlit as st

from core.models import ready_made
from core.models.model import Model
from core.recognition import folder
from core.recognition.batch import Batch
from core.tasks import Task
from pages.widgets.photo_inputs import given

KEY = "batch"


def running(model: Model, find: bool) -> folder.Running | None:
    entries, path = given().entries, given().path
    held: folder.Running | None = st.session_state.get(KEY)
    if held and (held[0].model.card.id, held[0].find, held[0].entries) == (model.card.id, find, entries):
        return held
    forget()
    if not entries:
        return None
    batch = Batch(model, entries, find, earlier=held[0] if held else None)
    if path:
        narrowed = model.card.id.startswith(ready_made.ID) and model.card.id != ready_made.ready_made().card.id
        held = folder.run(batch, folder.Visit(path, model.card.id, find, model.card.classes if narrowed else []))
    else:
        held = batch, Task(batch.run)
    st.session_state[KEY] = held
    return held


def forget() -> None:
    if held := st.session_state.pop(KEY, None):
        held[1].cancel()
