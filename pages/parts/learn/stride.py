"""Stride and padding."""

import numpy as np
import streamlit as st

from core import words
from core.lessons import pixels, sliding, textbook
from pages.parts.learn.lesson import explain, layout, set_values
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board
from pages.parts.shared.figures import number, panel

SLIDERS = {"Input N": (5, 11), "Kernel F": (1, 5), "Stride S": (1, 4), "Padding P": (0, 2)}


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    with side:
        with st.grid(2, min_column_width=100):
            for label, first in zip(SLIDERS, textbook.SLIDES[0], strict=True):
                st.session_state.setdefault(label, first)
            size, width, stride, padding = (st.slider(label, *ends, key=label) for label, ends in SLIDERS.items())
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption("Textbook:", width="content")
            for case in textbook.SLIDES:
                label = f"P = {case[3]}" if case[3] else f"S = {case[2]}"
                st.button(label, on_click=set_values, args=(dict(zip(SLIDERS, case, strict=True)),), size="small")

    numbers = pixels.digits(pixels.grey(photo, size))
    padded, count = sliding.padded(numbers, padding), sliding.output_size(size, width, stride, padding)
    output = sliding.convolve(numbers, np.ones((width, width)), 0, stride, padding)
    frames = [
        Frame(f"Adds up to {number(output[down, across])}", marks=figures.stop_marks(down, across, width, stride))
        for down, across in np.ndindex(output.shape)
    ]
    inputs = figures.grid(
        padded,
        mark="in",
        frames=figures.nearest_stops(len(padded), width, stride, count),
        blank=sliding.padded(np.ones_like(numbers), padding) == 0,
    )
    left_over = sliding.unreached(size, width, stride, padding)
    lost = f"It never reaches the last {words.count(left_over, 'row')} and {words.count(left_over, 'column')}."
    note = lost if left_over else "The photo, in a few pixels from 0 to 9."
    html = figures.row(
        panel(f"Input: {size} × {size}" + ", in a border of zeros" * bool(padding), inputs, note, most=23, narrow=100),
        "→",
        panel(
            f"Output: {count} × {count}",
            figures.output_grid(output),
            "Every weight is 1, so each cell is its window's sum.",
            most=23 * count / len(padded),
            narrow=100,
        ),
    ) + figures.sum_line(f"floor(({size} + 2 × {padding} − {width}) / {stride}) + 1 = <b>{count}</b>")
    with stage:
        board("stride", html, frames)
    explain(
        side,
        "The **stride** is how far the kernel moves at each step, so a stride of 2 about halves the map. **Padding** "
        "puts zeros round the edge, so that the kernel can sit on the outermost pixels and the map need not shrink.",
        r"\text{output size} = \left\lfloor \frac{N + 2P - F}{S} \right\rfloor + 1",
        'The brackets round down: a last step that would hang over the edge is not taken. Keras\'s `padding="same"` '
        "picks the padding that keeps the size at a stride of 1, which for an odd kernel is P = (F − 1) / 2.",
    )
