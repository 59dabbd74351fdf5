"""Pooling."""

import numpy as np
import streamlit as st

from core.lessons import pixels, sliding, textbook
from core.lessons.activations import relu
from core.media import painting
from pages.parts.learn.lesson import explain, layout, set_values
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board
from pages.parts.shared.figures import number, panel, row

PATCH = 6
SOURCES = ("The photo", "Textbook")


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    with side:
        source = st.segmented_control(
            "Numbers from", SOURCES, default=SOURCES[0], required=True, key="pooled", on_change=_change_source
        )
        whole = st.toggle("Global: one window over all of it", key="global")
        with st.grid(2, min_column_width=100):
            window = st.slider("Window", 2, 3, 2, disabled=whole)
            stride = st.slider("Stride", 1, 3, 2, disabled=whole)

    edges = relu(sliding.convolve(pixels.grey(photo, 66), sliding.VERTICAL_EDGES))
    start, on_photo = pixels.corner(edges, None, PATCH), source == SOURCES[0]
    numbers = pixels.patch(edges, start, PATCH) if on_photo else textbook.SMALL_MAP
    width = len(numbers) if whole else window
    under, output = sliding.windows(numbers, width, stride), sliding.max_pool(numbers, width, stride)
    frames = [
        Frame(
            f"Row {down + 1}, column {across + 1}",
            {"sum": f"The largest of {_listed(under[down, across])} is <b>{number(output[down, across])}</b>"},
            figures.stop_marks(down, across, width, stride),
        )
        for down, across in np.ndindex(output.shape)
    ]
    paint = figures.signed(float(numbers.max()))
    stops = figures.nearest_stops(len(numbers), width, stride, len(output))
    cells = row(
        panel("Part of an edge map", figures.grid(numbers, paint, mark="in", frames=stops), most=14.5),
        "→",
        panel("Pooled", figures.output_grid(output, paint), most=14.5 * len(output) / len(numbers)),
    )
    outline = figures.at(*start, PATCH) if on_photo else ""
    with stage:
        board("pooling", cells + figures.slot("sum", "sum") + _again(edges, window, stride, whole, outline), frames)
    explain(
        side,
        "**Max pooling** keeps only the largest number in each window. The map shrinks, and still says that a feature "
        "is there, but less exactly where, so a small shift hardly matters.\n\n"
        "**Global** max pooling keeps one number for the whole map: is this feature anywhere in the photo?",
        r"\text{out}_{i, j} = \max_{0 \le m,\, n < F} \text{in}_{Si + m,\, Sj + n}",
        "F is the window and S the stride, and the output's size follows the same rule as a convolution's. Pooling "
        "has no weights, so there is nothing in it to learn.",
    )


def _listed(values: np.ndarray) -> str:
    return ", ".join(map(number, values.flat)) if values.size <= 9 else f"all {values.size}"


def _again(edges: np.ndarray, window: int, stride: int, whole: bool, outline: str) -> str:
    """The whole map, pooled time after time."""
    top, maps = sliding.global_max(edges), [edges]
    for _ in range(1 if whole else 3):
        maps.append(sliding.max_pool(maps[-1], len(edges) if whole else window, stride))
    panels = [
        panel(
            f"{len(one)} × {len(one)}" + (f": {number(top)}" if one.size == 1 else ""),
            figures.picture(painting.glowing(one, top), "A feature map", outline=outline if one is edges else ""),
            most=10,
        )
        for one in maps
    ]
    return row(*[part for one in panels for part in ("→", one)][1:])


def _change_source() -> None:
    set_values({"global": st.session_state["pooled"] == "Textbook"})
