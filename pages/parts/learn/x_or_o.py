"""X or O."""

import numpy as np
import streamlit as st

from core.lessons import sliding, x_or_o
from core.lessons.x_or_o import FILTERS, LETTERS, SIDE, Maps, Reading
from pages.parts.learn.lesson import explain, layout
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board, edited, put
from pages.parts.shared.figures import number, panel, row

STEPS = ("Filter", "Match", "ReLU", "Pool", "Pool again", "X's vote")
PAINT = figures.signed(1)


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    with side:
        with st.grid(3, min_column_width=70, gap="xsmall"):
            for letter in LETTERS:
                for name, make in (("Neat", x_or_o.neat), ("Shifted", x_or_o.shifted), ("Wobbly", _wobbly)):
                    st.button(
                        f"{name} {letter}", on_click=put, args=("drawing", make(letter)), size="small", width="stretch"
                    )
        st.button(
            "Wipe", icon=":material/ink_eraser:", on_click=put, args=("drawing", -np.ones((SIDE, SIDE))), size="small"
        )

    drawing = edited("drawing", x_or_o.neat("X"))
    reading = x_or_o.read(drawing)
    weights = x_or_o.vote()[0][:, 0].reshape(len(FILTERS), 2, 2)
    rows = "".join(_through(index, maps, weights) for index, maps in enumerate(reading.maps))
    html = row(
        panel("Draw here", _paper(drawing) + _verdict(reading), share=1, narrow=100, most=19),
        panel("", rows + figures.slot("sum", "sum"), share=2.15, narrow=100, most=60),
    )
    with stage:
        board("x_or_o", html, _frames(drawing, reading), start=8, seconds=12)
    explain(
        side,
        "Three filters look for the two diagonals and the crossing, ReLU keeps the matches, and pooling forgets "
        "exactly where they were. Layers **stack**, each working on the last one's maps, until twelve numbers are "
        "left to **vote**.\n\nThat is why a shifted or wobbly X still wins.",
        r"\text{match} = \frac{1}{9}\sum_{m, n} K_{m, n}\, \text{in}_{i + m,\, j + n} \qquad "
        r"\text{score} = b + \sum_{k=1}^{12} w_k\, v_k",
        "The vote is a **fully connected** layer, and softmax turns its two scores into shares. The filters were set "
        f"by hand. The vote's weights are learned when this lesson opens, from {x_or_o.PRACTICE} wobbly drawings of "
        "each letter; those for O are those for X with the sign changed. It knows only these two letters, so it "
        "calls anything, even an empty grid, one or the other. Brandon Rohrer made this example well known.",
    )


def _wobbly(letter: str) -> np.ndarray:
    return x_or_o.wobbly(letter, np.random.default_rng())


def _paper(drawing: np.ndarray) -> str:
    cells = "".join(
        f'<button type="button" data-edit="drawing" aria-pressed="{str(value > 0).lower()}" '
        f'aria-label="Row {down + 1}, column {across + 1}"></button>'
        for (down, across), value in np.ndenumerate(drawing)
    )
    return figures.cells_in_grid(cells, drawing.shape, 4, "in")


def _through(index: int, maps: Maps, weights: np.ndarray) -> str:
    kernel = figures.grid(FILTERS[index], lambda value: figures.light()(243 if value > 0 else 20), 0)
    grids = (
        kernel,
        figures.output_grid(maps.matched, PAINT, None),
        figures.output_grid(maps.rectified, PAINT, None),
        figures.grid(maps.pooled, PAINT, 1),
        figures.grid(maps.stacked, PAINT),
        figures.grid(weights[index], figures.signed(float(np.abs(weights).max())), 1),
    )
    shares = (0.62, 1, 1, 1, 0.8, 0.8)
    panels = [
        panel("" if index else step, grid, share=share) for step, grid, share in zip(STEPS, grids, shares, strict=True)
    ]
    return row(*panels[:-1], "×", panels[-1], tight=True)


def _verdict(reading: Reading) -> str:
    names = [f"{letter}: score {number(score, 1)}" for letter, score in zip(LETTERS, reading.scores, strict=True)]
    bars = figures.share_bars(list(zip(names, reading.shares, strict=True)))
    note = f"X's score: the twelve products + bias {number(x_or_o.vote()[1][0], 1)}"
    return f'<div class="big">It says {LETTERS[reading.shares.argmax()]}</div>{bars}<div class="note">{note}</div>'


def _frames(drawing: np.ndarray, reading: Reading) -> list[Frame]:
    totals = [sliding.convolve(drawing, kernel) for kernel in FILTERS]
    return [
        Frame(
            f"Row {place[0] + 1}, column {place[1] + 1}",
            {
                "sum": "Mean of the nine products in the window<br>"
                + " &emsp; ".join(
                    f"{sign} {number(total[place])}/9 = <b>{number(maps.matched[place])}</b>"
                    for sign, total, maps in zip("╲╳╱", totals, reading.maps, strict=True)
                )
            },
            figures.stop_marks(place[0], place[1], 3),
        )
        for place in np.ndindex(totals[0].shape)
    ]
