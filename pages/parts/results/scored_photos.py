"""Test photos with the model's answers. One that is in the wrong class can be put right here."""

import pandas as pd
import streamlit as st

from core.curation import corrections
from core.curation.said import Said
from core.datasets.decisions.steps import Subject
from core.reports.results import Results
from pages.parts.shared import steps
from pages.parts.shared.class_box import class_box
from pages.parts.shared.ticks import ticks

LAST_USED = "scored.last_used"


def scored_photos(results: Results, photos: pd.DataFrame, key: str, per_page: int, is_usual: bool = False) -> None:
    """The last step is shown under the gallery that made it, or else under the usual one."""
    said = Said(results.card)

    def subject(id_: str) -> Subject:
        return Subject(id_, is_main=not Subject(id_).box)

    def since(id_: str, label: str) -> str:
        is_filed = any(one.ledger == said.ledger for one in said.statements(subject(id_)))
        now = said.label(subject(id_), label) if is_filed else None
        return f"\nNow filed as {now}" if now and now != label else ""

    lines = zip(results.captions(photos), photos["id"], photos["label"], strict=True)
    captions = pd.Series([caption + since(id_, label) for caption, id_, label in lines], photos.index, str)
    ticked, bar, widgets = ticks(photos, captions, key, (said.ledger.history.version, steps.turn()), per_page, 150)
    with bar:
        if len(ticked) and (name := class_box(said.classes, f"File {len(ticked):,} under…", f"under-{widgets}")):
            st.session_state[LAST_USED] = is_usual
            wanted = [(file, subject(id_), name) for file, id_ in zip(ticked["source"], ticked["id"], strict=True)]
            steps.make(corrections.say, said, wanted, False)
    if st.session_state.get(LAST_USED, True) == is_usual:
        steps.last_step(said.ledger, said.root)
