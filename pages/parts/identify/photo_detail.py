"""One photo, close up: its aircraft, the top five, and why."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import pandas as pd
import streamlit as st

from core.embeddings.example import Example
from core.media import photos
from core.media.files import File, FileError
from core.models.model import Model
from core.networks import readiness
from core.progress import quietly
from core.recognition import explain, overlay
from core.recognition.answer import Answer
from pages.parts.shared import notices, pictures
from pages.parts.shared.notices import plain
from pages.parts.shared.verdict import verdict_line

Made = TypeVar("Made")


def photo_detail(model: Model, file: File, answer: Answer, really: Mapping[int, str]) -> int:
    """Returns which of its aircraft the user is looking at. `really` is what they said of each."""
    st.text(file.name)
    place, chosen = st.empty(), 0
    if not answer.guess:
        notices.error(answer.error)
        return chosen
    if len(answer.aircraft) > 1:
        numbers = range(len(answer.aircraft))
        chosen = st.pills(
            "Aircraft", numbers, default=0, required=True, format_func=lambda n: str(n + 1), key=f"of-{answer.digest}"
        )
    guess = answer.aircraft[chosen].guess if answer.aircraft else answer.guess
    verdict_line(model.card, guess)
    for number, label in really.items():
        which = f"aircraft {number + 1}" if len(answer.aircraft) > 1 else "it"
        st.markdown(
            f":blue-background[:material/person: You said that {which} is **{plain(label or 'none of the classes')}**]"
        )
    pictures.shares(guess.top)
    try:
        boxed = _kept(
            "boxed", (answer, chosen), lambda: overlay.with_boxes(photos.decode(file, 600), answer.aircraft, chosen)
        )
        place.image(boxed, alt=file.name, width="stretch")
        if st.toggle("Show why it says so", key="why"):
            box = None if answer.is_whole else answer.aircraft[chosen].box
            with st.spinner("Hiding each part in turn…"):
                example = Example(file, answer.digest, box)
                heated, similar = _kept("why", (model, example), lambda: _why(model, example))
            st.image(heated, "Hiding the bright parts changes its mind most.", width="stretch", alt="Heat map")
            if len(similar) and any(pictures.thumbnails(similar)):  # a shared model comes without them
                st.caption("The most similar training photos")
                pictures.tiles(zip(pictures.thumbnails(similar), similar["label"], strict=True), width=90)
    except FileError as problem:
        notices.error(problem)
    return chosen


def _kept(name: str, about: object, make: Callable[[], Made]) -> Made:
    """The table refreshes twice a second while it fills, and these pictures are slow to make."""
    held = st.session_state.get(f"kept-{name}")
    if not held or held[0] != about:
        held = st.session_state[f"kept-{name}"] = about, make()
    return held[1]


def _why(model: Model, example: Example) -> tuple[bytes, pd.DataFrame]:
    readiness.make_ready(model.extractors, quietly)  # an answer from cached embeddings needed no network
    image = example.image()
    return overlay.with_heat(image, explain.heat_map(model, image)), explain.similar_photos(model, example)
