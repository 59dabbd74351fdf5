"""Saying what the photo in the close-up, or the ticked ones, really show."""

from pathlib import Path

import streamlit as st

from core import words
from core.curation import corrections
from core.curation.frames import alike_frames
from core.curation.said import Said
from core.datasets import builtin
from core.datasets.decisions.steps import NONE_OF_THESE, Subject
from core.recognition.answer import Verdict
from core.recognition.identification import Identification
from pages.parts.shared import pictures, steps
from pages.parts.shared.class_box import class_box
from pages.parts.shared.notices import plain

SETTLED = "correcting.settled"
ELSEWHERE = "correcting.elsewhere"  # the model and ledger of a removal that was recorded in another model's dataset


def last_correction(said: Said) -> None:
    model_id, ledger = st.session_state.get(ELSEWHERE, ("", None))
    if model_id == said.card.id and ledger != said.ledger:
        steps.last_step(ledger)
    else:
        steps.last_step(said.ledger, said.root)


def correction_form(identification: Identification, said: Said, positions: list[int], aircraft: int) -> None:
    answer, several = identification.answers[positions[0]], len(positions) > 1
    assert answer and answer.guess
    subject = corrections.subject(identification.entries[positions[0]].file, answer, aircraft)
    # By the photo, so that a click that was meant for one can never reach the next.
    key = f"{steps.turn()}-{hash((subject.about, *positions))}"
    guess = answer.aircraft[aircraft].guess if answer.aircraft else answer.guess
    # The style sheet holds back clicks for a moment when a step brings up another photo.
    is_next = st.session_state.get(SETTLED, subject.about) != subject.about
    with st.container(horizontal=True, gap="xsmall", key=f"next-photo-{steps.turn() % 2}" if is_next else None):
        prompt = f"These {len(positions):,} are really…" if several else "This is really a…"
        name = class_box(said.classes, prompt, f"really-{key}")
        agreed = st.button("They are right" if several else "It is right", f"right-{key}", icon=":material/check:")
        if (several or guess.verdict != Verdict.UNFAMILIAR) and st.button("None of these", f"none-{key}"):
            name = NONE_OF_THESE
        if (
            not several
            and corrections.can_withdraw(said, subject)
            and st.button("Remove my correction", f"remove-{key}", icon=":material/close:")
        ):
            steps.make(_remove, said, subject)
    frames = [] if several or aircraft else _chosen_frames(identification, positions[0], key)
    st.session_state["teach"] = corrections.teaches()
    teach = st.checkbox(
        f"Also add to “{plain(builtin.title(said.root))}”, for the next training",
        key="teach",
        help="A photo that is there already is relabelled either way, so that it never has two classes.",
        on_change=lambda: corrections.set_teaches(st.session_state["teach"]),
    )
    if name is not None or agreed:
        st.session_state.pop(ELSEWHERE, None)
        st.session_state[SETTLED] = subject.about
        with st.spinner("Saving…"):
            correction = corrections.Correction(positions, name, aircraft, frames, teach)
            steps.make(corrections.correct, identification, correction)


def _remove(said: Said, subject: Subject) -> None:
    st.session_state[ELSEWHERE] = said.card.id, corrections.withdraw(said, subject)


def _chosen_frames(identification: Identification, position: int, key: str) -> list[int]:
    if not (frames := alike_frames(identification, position)):
        return []
    wanted = st.checkbox(f"Also {words.count(len(frames), 'frame')} like it from the same burst", key=f"burst-{key}")
    shown = ((identification.answers[frame], identification.entries[frame].file.name) for frame in frames)
    pictures.tiles(((answer.thumbnail, Path(name).name) for answer, name in shown if answer), width=70)
    return frames if wanted else []
