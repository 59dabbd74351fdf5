"""Why share weights."""

import numpy as np
import streamlit as st

from core import words
from core.lessons import sharing, textbook
from core.lessons.sharing import Wiring
from pages.parts.learn.lesson import explain, layout, set_values
from pages.parts.learn.plot import Plot, moving
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board

LENGTH = 8
PLOT = Plot((-0.5, LENGTH - 0.5), (-0.25, 1.25), height=230, width=270)
IDEAS = ("Each neuron sees every pixel", "Each sees only its neighbourhood", "All use the same few weights")


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    presets = {"Textbook": textbook.SHARING, "This photo": (len(photo), 5), "A phone photo": (3500, 5)}
    with side:
        for key, first in zip(("side", "field"), textbook.SHARING, strict=True):
            st.session_state.setdefault(key, first)
        size = st.number_input("Pixels across and down", 8, 10_000, step=8, key="side")
        field = st.slider("Width of a neighbourhood", 3, 7, step=2, key="field")
        with st.container(horizontal=True, gap="xsmall"):
            for name, (pixels, width) in presets.items():
                st.button(name, on_click=set_values, args=({"side": pixels, "field": width},), size="small")

    frames = [
        Frame(f"Neuron {neuron + 1}", {wiring.name: _lit(wiring, neuron, field) for wiring in sharing.WIRINGS})
        for neuron in range(LENGTH)
    ]
    panels = [_panel(wiring, idea, size, field) for wiring, idea in zip(sharing.WIRINGS, IDEAS, strict=True)]
    most, _, fewest = (wiring.weights(size, field) for wiring in sharing.WIRINGS)
    moral = f"From {size:,} × {size:,} × 3 to {size:,} × {size:,}, sharing takes <b>{most // fewest:,}</b> times fewer."
    with stage:
        board("sharing", figures.row(*panels) + figures.sum_line(moral), frames, start=3)
    explain(
        side,
        "Every weight has to be learned from photos, so fewer is better. A wing tip looks the same wherever it is, so "
        "one small set of weights can search the whole picture: that is a convolution.\n\n"
        "Each **colour is one weight**: move along the neurons, and only the shared ones stay the same.",
        r"\text{fully connected: } 3N^2 \cdot N^2 \qquad \text{local: } 3F^2 \cdot N^2 \qquad \text{shared: } 3F^2",
        "N is the picture's width and F the neighbourhood's. Biases are left out. The drawings show one row of eight "
        "pixels; the counts are for the whole colour picture. A real layer has dozens of shared filters.",
    )


def _panel(wiring: Wiring, idea: str, size: int, field: int) -> str:
    wires = "".join(
        PLOT.line((pixel, neuron), (0, 1), "thin", "#8b93a140")
        for neuron in range(LENGTH)
        for pixel, _ in wiring.wires(neuron, LENGTH, field)
    )
    ends = "".join(PLOT.dots(range(LENGTH), [level] * LENGTH, "faint", 9) for level in (0, 1))
    names = PLOT.tag(3.5, 1.12, "neurons", "faint") + PLOT.tag(3.5, -0.19, "pixels", "faint")
    zones = Plot((0, 1), (0, 1), PLOT.height, PLOT.width * (LENGTH - 1) // LENGTH).zones(LENGTH)
    drawing = f'{wires}{ends}{names}{moving(wiring.name)}<g transform="translate({PLOT.place(0, 0)[0]})">{zones}</g>'
    each, sets = wiring.factors(size, field)
    total = wiring.weights(size, field)
    digits, memory = f"{total:,}", _memory(total * sharing.BYTES_PER_WEIGHT)
    counts = (
        f'<div class="big" style="font-size:{min(2.2, 28 / len(digits)):.2f}rem;line-height:2.6rem">{digits}</div>'
        f'<div class="note">{words.count(sets, "set")} of {each:,} weights<br>{memory} of memory</div>'
    )
    return figures.panel(
        wiring.name, f'<div class="note">{idea}</div>{PLOT.bare(drawing)}{counts}', narrow=100, most=19
    )


def _lit(wiring: Wiring, neuron: int, field: int) -> str:
    wires = "".join(
        PLOT.line((pixel, neuron), (0, 1), "", f"oklch(0.68 0.17 {weight * 137.5 % 360:.0f})")
        for pixel, weight in wiring.wires(neuron, LENGTH, field)
    )
    return wires + PLOT.dots([neuron], [1], "focus", 11)


def _memory(count: int) -> str:
    power = min((len(str(count)) - 1) // 3, 5)
    return f"{figures.number(count / 1000**power, 1)} {('bytes', 'kB', 'MB', 'GB', 'TB', 'PB')[power]}"
