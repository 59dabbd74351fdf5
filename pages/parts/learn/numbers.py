"""A photo is numbers."""

import numpy as np

from core.lessons import pixels
from core.media import painting
from pages.parts.learn.lesson import explain, layout
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board, spot

PATCH = 6
STEPS = 12
COLOURS = {"Red": (1, 0, 0), "Green": (0, 1, 0), "Blue": (0, 0, 1)}


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    size, start = len(photo), pixels.corner(photo, spot("spot"), PATCH)
    patch = pixels.patch(photo, start, PATCH)
    triples = "".join(
        f'<span style="color:{"black" if level > 125 else "white"};line-height:1.1">{red}<br>{green}<br>{blue}</span>'
        for (red, green, blue), level in zip(patch.reshape(-1, 3), pixels.grey(patch).flat, strict=True)
    )
    zoomed = (
        f'<div class="picture" style="--rows:{size};--columns:{size}"><div class="zoomed" data-mark="zoom">'
        f'<img src="{painting.png_url(photo)}" alt="The photo" data-spot="spot">'
        f'<i class="window" style="{figures.at(*start, PATCH)}"></i></div>'
        f'<div class="over" data-mark="numbers">{figures.cells_in_grid(triples, (PATCH, PATCH), 6)}</div></div>'
    )
    layers = [
        figures.panel(name, figures.grid(patch[..., channel], figures.light(*mix), 0))
        for channel, (name, mix) in enumerate(COLOURS.items())
    ]
    together = figures.panel("The marked square", figures.picture(patch, "The marked pixels"))
    with stage:
        board(
            "numbers",
            figures.row(
                figures.panel("Click anywhere, then press Play to zoom in", zoomed, narrow=100),
                figures.panel("", figures.row(together, layers[0]) + figures.row(*layers[1:]), share=0.95, narrow=100),
            ),
            [_zoom(size, start, round(across)) for across in np.geomspace(size, PATCH, STEPS)],
            seconds=3,
        )
    explain(
        side,
        "A computer gets no aircraft, only a grid of **pixels**. Each is three numbers from 0 to 255: how much red, "
        "green and blue light it holds.\n\n"
        f"Squashed to {size} × {size} for a network, this photo is **{photo.size:,} numbers**, and all that follows is "
        "arithmetic on them.",
        rf"\text{{height}} \times \text{{width}} \times \text{{channels}} \qquad = {size} \times {size} \times 3"
        rf" = {photo.size}",
        "A block of numbers like this is called a **tensor**, and each colour's grid is one of its **channels**.",
    )


def _zoom(size: int, start: tuple[int, int], across: int) -> Frame:
    top, left = (-place * (size - across) / (size - PATCH) / across for place in start)
    zoom = f"top:{top:.3%};left:{left:.3%};width:{size / across:.3%};height:{size / across:.3%}"
    return Frame(f"{across} pixels across", marks={"zoom": zoom, "numbers": f"opacity:{int(across == PATCH)}"})
