"""A model's results as one HTML file, which opens offline and prints."""

import pandas as pd

from core import photos
from core.files import File, FileError
from core.models.card import Card, Epoch
from core.parallel import in_order
from core.photos import Box
from core.recognition.features import example_image
from core.reports import markup, trips
from core.reports.advice import advice
from core.reports.facts import facts
from core.reports.results import results

MATRIX_CLASSES = 24  # as many as fit across a printed page
MISTAKES = 24
PICTURE_SIDE = 260
CHART = (400, 170)  # width and height of the area inside the axes


def as_html(card: Card) -> str:
    assert card.training
    found, tripped = results(card), trips.trips(card)
    mistakes = found.mistakes.head(MISTAKES)
    return markup.document(
        "results.html",
        title=f"Results of {card.name}",
        card=card,
        facts=facts(card),
        results=found,
        advice=advice(found),
        shown=found.most_confused(MATRIX_CLASSES),
        mistakes=list(zip(_thumbnails(mistakes), found.captions(mistakes), strict=True)),
        trips=tripped,
        trips_summary=trips.summary(tripped) if tripped else "",
        charts=[_chart(card.training.history, measure) for measure in ("accuracy", "loss")],
    )


def _thumbnails(examples: pd.DataFrame) -> list[str]:
    def thumbnail(example: tuple[File, str, Box | None]) -> str:
        try:
            return photos.data_url(example_image(*example, PICTURE_SIDE), PICTURE_SIDE)
        except FileError:
            return ""

    return list(in_order(thumbnail, examples[["source", "digest", "box"]].itertuples(index=False)))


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
