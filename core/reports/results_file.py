"""A model's results as one HTML file, which opens offline and prints."""

import pandas as pd

from ..background.threads import in_order
from ..embeddings.example import Example, examples_in
from ..media import photos
from ..media.files import FileError
from ..models.card import Card, Epoch
from . import robustness, templating
from .advice import advice
from .description import particulars
from .results import results

MATRIX_CLASSES = 24  # as many as fit across a printed page
MISTAKES = 24
PICTURE_SIDE = 260
CHART = (400, 170)  # width and height of the area inside the axes


def as_html(card: Card) -> str:
    assert card.training
    found, outcomes = results(card), robustness.outcomes(card)
    mistakes = found.mistakes.head(MISTAKES)
    return templating.document(
        "results.html",
        title=f"Results of {card.name}",
        card=card,
        particulars=particulars(card),
        results=found,
        advice=advice(found),
        shown=found.most_confused(MATRIX_CLASSES),
        mistakes=list(zip(_thumbnails(mistakes), found.captions(mistakes), strict=True)),
        outcomes=outcomes,
        robustness_summary=robustness.summary(outcomes) if outcomes else "",
        left_out=robustness.photos_left_out(card),
        charts=[_chart(card.training.history, measure) for measure in ("accuracy", "loss")],
    )


def _thumbnails(examples: pd.DataFrame) -> list[str]:
    def thumbnail(example: Example) -> str:
        try:
            return photos.data_url(example.image(PICTURE_SIDE), PICTURE_SIDE)
        except FileError:
            return ""

    return list(in_order(thumbnail, examples_in(examples)))


def _chart(history: list[Epoch], measure: str) -> tuple[str, list[str], list[str]]:
    """Its title, the labels up its side, and SVG points for training and validation. Plotly would add 5 MB."""
    lines = [[getattr(epoch, field) for epoch in history] for field in (measure, f"validation_{measure}")]
    top = 1 if measure == "accuracy" else max((y for line in lines for y in line if y), default=1)
    step = CHART[0] / max(len(history) - 1, 1)
    points = [
        " ".join(f"{i * step:.1f},{CHART[1] * (1 - y / top):.1f}" for i, y in enumerate(line) if y is not None)
        for line in lines
    ]
    labels = [format(top * share, ".0%" if measure == "accuracy" else ".1f") for share in (1, 0.5, 0)]
    return measure.capitalize(), labels, points
