"""Activations."""

import numpy as np

from core.lessons import pixels, sliding, textbook
from core.lessons.activations import ACTIVATIONS, Activation, share_of_zeros
from core.media import painting
from pages.parts.learn.lesson import explain, layout
from pages.parts.learn.plot import Plot, legend, moving
from pages.parts.shared import figures
from pages.parts.shared.board import Frame, board
from pages.parts.shared.figures import number, panel, row

DEPTH = 10
CURVE = Plot((-4, 4), (-1.2, 3), height=165)
CHAIN = Plot((0, DEPTH + 2.2), (-9.3, 1), height=165)  # upwards in powers of ten
NAME_HEIGHT = 1
STOPS = np.linspace(*CURVE.x, 33)


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    name = side.segmented_control("Activation", ACTIVATIONS, default="ReLU", required=True, key="activation")
    chosen = ACTIVATIONS[name]
    xs = np.linspace(*CURVE.x, 201)
    lines = CURVE.line(xs, chosen.slope(xs), "down dashed") + CURVE.line(xs, chosen.value(xs), "up")
    curve = CURVE.svg(lines + moving("point") + CURVE.zones(len(STOPS)), ("In", "Out"), range(-4, 5, 2), range(-1, 4))
    chain = CHAIN.svg(
        moving("chain"), ("Layers back", "Signal left"), range(0, 11, 2), (0, -3, -6, -9), ("1", "10⁻³", "10⁻⁶", "10⁻⁹")
    )
    charts = row(
        panel("Point along the curve", curve + legend((name, "up"), ("its slope", "down dashed")), narrow=100, most=26),
        panel(
            "The learning signal, going back",
            chain + legend(("multiplied by the slope at each layer", "up")),
            narrow=100,
            most=26,
        ),
    )
    with stage:
        frames = [_frame(name, x) for x in STOPS]
        board("activations", charts + figures.slot("sum", "sum") + _applied(name, chosen, photo), frames, start=22)
    explain(
        side,
        "Sums of sums are only sums, so each layer ends with a bend, its **activation**: **ReLU** turns everything "
        "below zero into zero, which leaves a map **sparse**.\n\n"
        "Learning sends a signal back through the layers, multiplied by the slope at each, so under sigmoid's gentle "
        "slope it **vanishes**. EfficientNet uses **swish**, a smooth cousin of ReLU.",
        r"\text{ReLU}(x) = \max(0, x) \qquad \sigma(x) = \frac{1}{1 + e^{-x}} \qquad \tanh(x) = 2\sigma(2x) - 1"
        r"\qquad \text{swish}(x) = x\,\sigma(x)",
        "The right-hand chart is the slope to the power of the number of layers. It is the **gradient** in a chain "
        "where each weight is 1 and each layer gets the input that you point at. The feature map is the photo's "
        "vertical edges, with brightness scaled to run from 0 to 4.",
    )


def _frame(name: str, x: float) -> Frame:
    chosen = ACTIVATIONS[name]
    value, slope = float(chosen.value(np.array(x))), float(chosen.slope(np.array(x)))
    left = np.format_float_positional(chosen.signal_left(x, DEPTH)[-1], 2, fractional=False, trim="-")
    slots = {
        "point": CURVE.upright(x, "focus thin") + CURVE.dots([x], [slope], "down") + CURVE.dots([x], [value], "up"),
        "chain": _chains(name, x),
        "sum": f"{name}({number(x)}) = <b>{number(value)}</b>, slope <b>{number(slope)}</b>. "
        f"Signal after {DEPTH} layers: <b>{left}</b>",
    }
    return Frame(f"In: {number(x)}", slots)


def _chains(chosen: str, x: float) -> str:
    """A line for each activation, with its name in the margin, level with its end as far as there is room."""
    powers = {name: np.log10(np.abs(one.signal_left(x, DEPTH)).clip(1e-30)) for name, one in ACTIVATIONS.items()}
    lines, level = [], np.inf
    for place, name in enumerate(sorted(powers, key=lambda name: -powers[name][-1])):
        floor = CHAIN.y[0] + 0.3 + NAME_HEIGHT * (len(powers) - 1 - place)
        level, ink = max(min(level - NAME_HEIGHT, powers[name][-1] - 0.3), floor), "up" if name == chosen else "faint"
        lines.append(CHAIN.line(range(DEPTH + 1), powers[name], ink if name == chosen else "faint thin"))
        lines.append(CHAIN.tag(DEPTH + 0.2, level, name, ink, "start"))
    return "".join(lines)


def _applied(name: str, activation: Activation, photo: np.ndarray) -> str:
    def shown(title: str, values: np.ndarray) -> str:
        picture = figures.picture(painting.glowing(values, top), "A feature map")
        return panel(f"{title}: {share_of_zeros(values):.0%} zeros", picture, most=8.5)

    edges = sliding.convolve(pixels.grey(photo, 84), sliding.VERTICAL_EDGES) / 64
    top, paint = float(np.quantile(np.abs(edges), 0.98)), figures.signed(5)
    return row(
        panel("Textbook", figures.grid(textbook.MIXED_SIGNS, paint), most=8.5),
        "→",
        panel(f"After {name}", figures.grid(activation.value(textbook.MIXED_SIGNS), paint), most=8.5),
        shown("Edge map", edges),
        "→",
        shown("After", activation.value(edges)),
    )
