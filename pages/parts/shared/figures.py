"""What goes on a board, as HTML. Text is escaped here, except in arguments called `html`."""

from collections.abc import Callable, Sequence
from html import escape
from typing import SupportsFloat

import numpy as np

from core.media import painting

Paint = Callable[[float], str]  # the CSS of a cell that holds this value


def number(value: SupportsFloat, digits: int = 2) -> str:
    text = f"{round(float(value), digits) + 0.0:.{digits}f}"
    return (text.rstrip("0").rstrip(".") if digits else text).replace("-", "−")


def added(terms: Sequence[float] | np.ndarray, digits: int = 2) -> str:
    return " + ".join(number(term, digits) for term in terms).replace("+ −", "− ")


def signed(top: float) -> Paint:
    """Blue above zero and orange below."""

    def paint(value: float) -> str:
        strength = 0.62 * min(abs(value) / (top or 1), 1)
        return f"background:color-mix(in srgb,var(--{'up' if value > 0 else 'down'}) {strength:.0%},transparent)"

    return paint


def light(red: int = 1, green: int = 1, blue: int = 1) -> Paint:
    """0 to 255 as the colour that it stands for."""

    def paint(value: float) -> str:
        bright = value * (0.3 * red + 0.59 * green + 0.11 * blue) > 115
        return (
            f"background:rgb({red * value:.0f} {green * value:.0f} {blue * value:.0f});"
            f"color:{'black' if bright else 'white'}"
        )

    return paint


def grid(
    values: np.ndarray,
    paint: Paint | None = None,
    digits: int | None = 2,
    *,
    mark: str = "",
    frames: np.ndarray | None = None,
    blank: np.ndarray | None = None,
) -> str:
    """With no `digits` it shows colours only. Pointing at a cell shows its one of the `frames`."""
    paint = paint or signed(float(np.abs(values).max()))
    texts = ["" if digits is None else number(value, digits) for value in values.flat]
    cells = (
        f'<span style="{paint(value)}"'
        + ("" if frames is None else f' data-frame="{frames.flat[index]}"')
        + (' class="blank"' if blank is not None and blank.flat[index] else "")
        + f">{texts[index]}</span>"
        for index, value in enumerate(values.flat)
    )
    return cells_in_grid("".join(cells), values.shape, max(map(len, texts)), mark)


def cells_in_grid(html: str, shape: tuple[int, ...], letters: int, mark: str = "") -> str:
    style = f"--rows:{shape[0]};--columns:{shape[1]};--type:{min(0.5, 1.55 / max(letters, 1)):.2f}"
    return f'<div class="grid" style="{style}">{html}{window(mark) if mark else ""}</div>'


def output_grid(values: np.ndarray, paint: Paint | None = None, digits: int | None = 2) -> str:
    """A cell for each frame, in order. It fills in while the board plays."""
    frames = np.arange(values.size).reshape(values.shape)
    return f'<div class="fills">{grid(values, paint, digits, mark="out", frames=frames)}</div>'


def nearest_stops(size: int, width: int, stride: int, stops: int) -> np.ndarray:
    """For each cell of a grid, the frame in which a sliding window is most nearly centred on it."""
    along = np.clip(np.floor((np.arange(size) - (width - 1) / 2) / stride + 0.5), 0, stops - 1).astype(int)
    return np.asarray(along[:, None] * stops + along)


def window(mark: str) -> str:
    return f'<i class="window" data-mark="{mark}"></i>'


def at(row: int, column: int, wide: int = 1, tall: int | None = None) -> str:
    """Puts a `window` over some cells."""
    return f"--row:{row};--column:{column};--wide:{wide};--tall:{tall or wide}"


def stop_marks(down: int, across: int, width: int, stride: int = 1) -> dict[str, str]:
    return {"in": at(down * stride, across * stride, width), "out": at(down, across)}


def picture(pixels: np.ndarray, alt: str, spot: str = "", outline: str = "") -> str:
    """With a `spot`, clicks on it are reported under that name. The `outline` comes from `at`, in pixels."""
    image = f'<img src="{painting.png_url(pixels)}" alt="{escape(alt)}"' + (f' data-spot="{spot}">' if spot else ">")
    box = f'<i class="window" style="{outline}"></i>' if outline else ""
    return f'<div class="picture" style="--rows:{len(pixels)};--columns:{pixels.shape[1]}">{image}{box}</div>'


def filter_tiles(url: str, count: int, across: int) -> str:
    """From a picture of them side by side."""
    tiles = "".join(
        f'<i style="background-image:var(--strip);background-position:{index / (count - 1):.4%} 0"></i>'
        for index in range(count)
    )
    style = f"--across:{across};--strip:url({url})"
    return f'<div class="tiles" role="img" aria-label="Filters" style="{style}">{tiles}</div>'


def panel(title: str, html: str, note: str = "", share: float = 1, most: float = 40, narrow: int = 40) -> str:
    """It takes its `share` of a row, up to `most` rem; on a phone, at least `narrow` percent."""
    style = f"--share:{share};--most:{most}rem;--narrow:{narrow}%"
    over, under = f"<figcaption>{escape(title)}</figcaption>", f"<small>{escape(note)}</small>" if note else ""
    return f'<figure class="panel" style="{style}">{over}<div>{html}</div>{under}</figure>'


def row(*html: str, tight: bool = False) -> str:
    """Panels, and single signs between them. Unless it is `tight`, it wraps on a phone."""
    parts = "".join(f'<span class="sign">{part}</span>' if len(part) == 1 else part for part in html)
    return f'<div class="row{" tight" * tight}">{parts}</div>'


def slot(name: str, kind: str = "") -> str:
    return f'<div class="{kind}" data-slot="{name}"></div>'


def sum_line(html: str) -> str:
    return f'<div class="sum">{html}</div>'


def bar(share: float, ink: str = "up") -> str:
    return f'<div class="bar {ink}"><i style="width:{share:.1%}"></i></div>'


def table(columns: str, html: Sequence[str]) -> str:
    return f'<div class="table" style="grid-template-columns:{columns}">{"".join(html)}</div>'


def share_bars(shares: Sequence[tuple[str, float]]) -> str:
    rows = [f'<span>{escape(name)}</span>{bar(share)}<b class="figure">{share:.1%}</b>' for name, share in shares]
    return table("minmax(0,auto) minmax(20%,1fr) auto", rows)
