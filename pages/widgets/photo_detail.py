"""One photo, close up: its aircraft, the top five, and why."""

import streamlit as st
from PIL import Image

from core import photos
from core.files import File, FileError
from core.models.model import Model
from core.models.ready_made import full_name
from core.recognition import explain, markup
from core.recognition.answer import Answer
from pages.widgets import notices, pictures
from pages.widgets.notices import plain

VERDICTS = {
    "sure": ":green-badge[:material/check_circle: Sure]",
    "unsure": ":orange-badge[:material/help: Unsure]",
    "unfamiliar": ":gray-badge[:material/block: Unfamiliar]",
}


def photo_detail(model: Model, file: File, answer: Answer) -> None:
    st.text(file.name)
    if not answer.guess:
        notices.error(answer.error)
        return
    try:
        photo = photos.decode(file, 600)
    except FileError as problem:
        notices.error(problem)
        return
    picture, chosen = st.empty(), 0
    if len(answer.aircraft) > 1:
        numbers = range(len(answer.aircraft))
        chosen = st.pills(
            "Aircraft", numbers, default=0, required=True, format_func=lambda n: str(n + 1), key=f"of-{answer.digest}"
        )
    picture.image(
        photos.jpeg(markup.with_boxes(photo, answer.aircraft, chosen), markup.WIDTH), alt=file.name, width="stretch"
    )

    guess = answer.aircraft[chosen].guess if answer.aircraft else answer.guess
    if guess.verdict == "unfamiliar":
        st.markdown(f"**Not like anything I was taught** {VERDICTS[guess.verdict]}")
    else:
        st.markdown(
            f"**{plain(guess.predicted)}** {VERDICTS[guess.verdict]} {plain(full_name(model.card, guess.predicted))}"
        )
    pictures.shares(guess.top)
    if st.toggle("Show why it says so", key="why"):
        _why(
            model,
            photos.cut_out(file, answer.aircraft[chosen].box if answer.aircraft else None),
            f"{answer.digest} {chosen} {answer.provisional}",
        )


def _why(model: Model, image: Image.Image, key: str) -> None:
    key = f"{model.card.id} {key}"
    if st.session_state.get("why.key") != key:
        with st.spinner("Hiding each part in turn…"):
            heated = photos.jpeg(markup.with_heat(image, explain.heat_map(model, image)), markup.WIDTH)
            st.session_state.update({"why.key": key, "why.found": (heated, explain.similar_photos(model, image))})
    heated, similar = st.session_state["why.found"]
    st.image(heated, "Hiding the bright parts changes its mind most.", width="stretch", alt="Heat map")
    if len(similar):
        st.caption("The most similar training photos")
        pictures.tiles(zip(pictures.thumbnails(similar), similar["label"], strict=True), width=90)
