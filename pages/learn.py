"""Learn: ten short lessons on how a convolutional network sees."""

import streamlit as st

from pages.parts.learn import (
    activations,
    convolution,
    head,
    inside,
    learning,
    numbers,
    pooling,
    sharing,
    stride,
    x_or_o,
)
from pages.parts.learn.lesson import set_values
from pages.parts.learn.photo_choice import photo_choice

LESSONS = {
    "Pixels": ("A photo is numbers", numbers.draw),
    "Convolution": ("Convolution: a kernel slides", convolution.draw),
    "Stride": ("Stride and padding", stride.draw),
    "Sharing": ("Why share weights", sharing.draw),
    "Activations": ("Activations: the bend", activations.draw),
    "Pooling": ("Pooling: keep the strongest", pooling.draw),
    "X or O": ("X or O: a whole network", x_or_o.draw),
    "The head": ("The head: from features to an answer", head.draw),
    "Learning": ("Learning: small steps downhill", learning.draw),
    "A real network": ("Inside a real network", inside.draw),
}
NAMES = list(LESSONS)

name = st.pills(
    "Lesson",
    NAMES,
    default=NAMES[0],
    required=True,
    format_func=lambda name: f"{NAMES.index(name) + 1} {name}",
    key="lesson",
    label_visibility="collapsed",
    wrap=False,
    bind="query-params",
)
title, draw = LESSONS[name]
heading = st.container(horizontal=True, vertical_alignment="center")
heading.header(title, width="stretch")
with heading.container(horizontal=True, width="content", wrap=False):
    photo = photo_choice()
    if name != NAMES[-1]:
        st.button(
            "Next",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=set_values,
            args=({"lesson": NAMES[NAMES.index(name) + 1]},),
        )
with st.container(key=f"lesson-{NAMES.index(name)}"):
    st.fragment(draw)(photo)
