"""Line drawings for a board. Frames swap a few SVG shapes, where a chart library would draw everything again."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from pages.parts.shared.figures import number

Numbers = Sequence[float] | np.ndarray
LEFT, TOP, BELOW = 50, 8, 40


@dataclass(frozen=True)
class Plot:
    x: tuple[float, float]
    y: tuple[float, float]
    height: int = 240
    width: int = 360

    def place(self, x: float, y: float) -> tuple[float, float]:
        across, up = ((value - low) / (high - low) for value, (low, high) in ((x, self.x), (y, self.y)))
        return round(float(across * self.width), 1), round(float((1 - up) * self.height), 1)

    def line(self, xs: Numbers, ys: Numbers, kind: str, ink: str = "") -> str:
        points = " ".join("{},{}".format(*self.place(x, y)) for x, y in zip(xs, ys, strict=True))
        return f'<polyline class="{kind}" style="{ink and f"--ink:{ink}"}" points="{points}"/>'

    def upright(self, x: float, kind: str) -> str:
        return self.line((x, x), self.y, kind)

    def dots(self, xs: Numbers, ys: Numbers, kind: str, radius: float = 6) -> str:
        places = (self.place(x, y) for x, y in zip(xs, ys, strict=True))
        return "".join(f'<circle class="{kind}" cx="{x}" cy="{y}" r="{radius}"/>' for x, y in places)

    def tag(self, x: float, y: float, text: str, kind: str, anchor: str = "middle") -> str:
        across, down = self.place(x, y)
        return f'<text class="tag {kind}" style="text-anchor:{anchor}" x="{across}" y="{down}">{escape(text)}</text>'

    def backdrop(self, url: str, spot: str) -> str:
        size = f'width="{self.width}" height="{self.height}"'
        return f'<image href="{url}" {size} preserveAspectRatio="none" data-spot="{spot}"/>'

    def zones(self, count: int) -> str:
        """Unseen strips from left to right, one for each frame."""
        step = self.width / (count - 1)
        size = f'width="{step:.2f}" height="{self.height}"'
        return "".join(f'<rect data-frame="{n}" x="{(n - 0.5) * step:.2f}" {size}/>' for n in range(count))

    def svg(self, html: str, titles: tuple[str, str], xs: Numbers, ys: Numbers, y_labels: Sequence[str] = ()) -> str:
        """With axes, which have `titles` and are ticked at `xs` and `ys`."""
        axes = [f'<text x="{self.width / 2}" y="{self.height + 36}">{titles[0]}</text>']
        axes.append(f'<text transform="translate(-39 {self.height / 2}) rotate(-90)">{titles[1]}</text>')
        for x in xs:
            across = self.place(x, 0)[0]
            axes.append(f'<path class="rule" d="M{across} 0v{self.height}"/>')
            axes.append(f'<text x="{across}" y="{self.height + 17}">{number(x)}</text>')
        for y, label in zip(ys, y_labels or map(number, ys), strict=True):
            down = self.place(0, y)[1]
            axes.append(f'<path class="rule" d="M0 {down}h{self.width}"/>')
            axes.append(f'<text style="text-anchor:end" x="-6" y="{down + 5}">{label}</text>')
        inside = f'<svg width="{self.width}" height="{self.height}">{html}</svg>'
        return self._framed("".join(axes) + inside, (LEFT, TOP, 12, BELOW))

    def bare(self, html: str) -> str:
        return self._framed(html, (0, 0, 0, 0))

    def _framed(self, html: str, margins: tuple[int, int, int, int]) -> str:
        left, top, right, below = margins
        box = f"{-left} {-top} {self.width + left + right} {self.height + top + below}"
        return f'<svg class="plot" viewBox="{box}">{html}</svg>'


def moving(name: str) -> str:
    """A place in a plot that frames fill."""
    return f'<g data-slot="{name}" pointer-events="none"></g>'


def legend(*entries: tuple[str, str]) -> str:
    """Each is a name and the kind of its line."""
    return '<div class="note">' + "".join(f'<i class="key {kind}"></i>{name}' for name, kind in entries) + "</div>"
