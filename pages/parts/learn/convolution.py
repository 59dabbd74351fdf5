"""Convolution."""

import numpy as np
import streamlit as st

from core.lessons import pixels, sliding, textbook
from core.media import painting
from pages.parts.learn.lesson import explain, layout, set_values
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board, edited, put, spot
from pages.parts.shared.figures import number, panel, row

SIDE, PATCH = 112, 6
SOURCES = ("The photo", "Textbook")


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    kernel = edited("kernel", sliding.VERTICAL_EDGES)
    with side:
        source = st.segmented_control(
            "Numbers from", SOURCES, default=SOURCES[0], required=True, key="source", on_change=_change_source
        )
        st.session_state["preset"] = next((n for n, k in sliding.KERNELS.items() if np.array_equal(k, kernel)), None)
        st.pills("Kernel", sliding.KERNELS, key="preset", on_change=_use_preset, wrap=True)
        bias = st.slider("Bias", -100, 100, 0, 5, key="bias")

    grey = pixels.grey(photo, SIDE)
    start = pixels.corner(sliding.convolve(grey, sliding.VERTICAL_EDGES, padding=1), spot("spot"), PATCH)
    on_photo = source == SOURCES[0]
    numbers = pixels.patch(grey, start, PATCH) if on_photo else textbook.COUNTING
    products, output = sliding.products(numbers, kernel), sliding.convolve(numbers, kernel, bias)
    paint = figures.signed(float(np.abs(products).max()))
    frames = [
        Frame(
            f"Row {down + 1}, column {across + 1}",
            {
                "products": figures.grid(products[down, across], paint),
                "sum": f"{figures.added(products[down, across].ravel())} + bias {number(bias)} = "
                f"<b>{number(output[down, across])}</b>",
            },
            figures.stop_marks(down, across, len(kernel)),
        )
        for down, across in np.ndindex(output.shape)
    ]
    stops = figures.nearest_stops(len(numbers), len(kernel), 1, len(output))
    cell = row(
        panel("Pixels", figures.grid(numbers, figures.light() if on_photo else None, mark="in", frames=stops), most=12),
        "×",
        panel("Kernel: type in it", _editable(kernel), share=0.8, most=9.5),
        "=",
        panel("Products", figures.slot("products"), share=0.8, most=9.5),
        "→",
        panel("Feature map", figures.output_grid(output, digits=1), most=12),
    )
    with stage:
        board("convolution", cell + figures.slot("sum", "sum") + _whole(grey, kernel, bias, start, on_photo), frames)
    explain(
        side,
        "A **kernel**, or filter, is a small grid of weights. Lay it on the picture, multiply the numbers that meet, "
        "add them up with a **bias**, and slide on. The results make a **feature map**, which is strong wherever the "
        "picture looks like the kernel.",
        r"\text{out}_{i, j} = b + \sum_{m, n} K_{m, n}\, \text{in}_{i + m,\, j + n}",
        "Mathematicians flip the kernel first, and call this version *cross-correlation*. Networks don't flip it: they "
        "learn its weights, so it makes no difference. On a colour photo a kernel has a layer for each colour. The "
        "same idea slides in one direction along **sound**, and in three through **video**.",
    )


def _editable(kernel: np.ndarray) -> str:
    paint = figures.signed(float(np.abs(kernel).max()))
    boxes = "".join(
        f'<input type="number" step="any" data-edit="kernel" value="{weight:g}" style="{paint(weight)}" '
        f'aria-label="Weight in row {down + 1}, column {across + 1}">'
        for (down, across), weight in np.ndenumerate(kernel)
    )
    return figures.cells_in_grid(boxes, kernel.shape, 4)


def _whole(grey: np.ndarray, kernel: np.ndarray, bias: float, start: tuple[int, int], marked: bool) -> str:
    result = sliding.convolve(grey, kernel, bias)
    is_picture = kernel.sum() > 0.5  # weights that cancel out leave differences, which can have either sign
    before = figures.picture(grey, "The photo in grey", "spot", figures.at(*start, PATCH) if marked else "")
    after = figures.picture(result if is_picture else painting.glowing(result), "The photo under the kernel")
    return row(
        panel("The photo: click to move the patch" if marked else "The photo", before, most=12.5),
        "→",
        panel("Its whole feature map" + ("" if is_picture else ": blue +, orange −"), after, most=12.5),
    )


def _use_preset() -> None:
    if name := st.session_state["preset"]:
        put("kernel", sliding.KERNELS[name])


def _change_source() -> None:
    if st.session_state["source"] == "Textbook":
        put("kernel", sliding.VERTICAL_EDGES)
        set_values({"bias": 0})
