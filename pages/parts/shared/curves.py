"""The training curves: accuracy and loss by epoch."""

from itertools import pairwise
from typing import Any

import streamlit as st

from core.models.card import Epoch, best_epoch
from pages.parts.shared.live_chart import live_chart

BLUE, ORANGE, GREEN, GREY = "#3B82F6", "#F08A24", "#14A38B", "#8B93A1"
HEIGHT = 340
CAPTIONS = {
    "accuracy": ("Accuracy", "How often it is right. Higher is better."),
    "loss": ("Loss", "How far off its answers are. Lower is better."),
}


def curves(history: list[Epoch], planned: int, key: str) -> None:
    """`planned` is how many epochs to leave room for."""
    for column, (measure, (title, caption)) in zip(st.columns(2), CAPTIONS.items(), strict=True):
        with column.card(title, caption=caption):
            live_chart(_figure(history, measure, planned), f"{key}-{measure}")
    st.caption(
        "An **epoch** is one pass over the training photos. **Validation** photos are never learned from, so their "
        "line shows how it does on new ones. Dotted lines mark how many photos had been read. At each ▼ the "
        "learning rate drops, and it takes smaller steps."
    )


def _figure(history: list[Epoch], measure: str, planned: int) -> dict[str, Any]:
    number = ".0%" if measure == "accuracy" else ".2f"

    def trace(name: str, epochs: list[Epoch], field: str, mode: str, **style: Any) -> dict[str, Any]:
        known = [epoch for epoch in epochs if getattr(epoch, field) is not None]
        points = {"x": [epoch.number for epoch in known], "y": [getattr(epoch, field) for epoch in known]}
        return {"name": name, "mode": mode, "cliponaxis": False, "hovertemplate": f"%{{y:{number}}}"} | points | style

    best, lines = best_epoch(history), "lines" if len(history) > 1 else "markers"
    judged = f"validation_{measure}" if best and best.validation_loss is not None else measure
    drops = [after for before, after in pairwise(history) if after.learning_rate < 0.99 * before.learning_rate]
    rounds = [*history[:1], *(after for before, after in pairwise(history) if after.photos != before.photos)]
    traces = [
        trace("Training", history, measure, lines, line={"color": BLUE, "width": 2, "dash": "dash"}),
        trace("Validation", history, f"validation_{measure}", lines, line={"color": ORANGE, "width": 3}),
        trace("Rate drop", drops, measure, "markers", marker={"symbol": "triangle-down", "size": 11, "color": GREY}),
        trace(
            "Best epoch",
            [best] if best else [],
            judged,
            "markers",
            marker={"symbol": "star", "size": 15, "color": GREEN},
        ),
    ]
    on_paper = {"xref": "x", "yref": "paper"}
    layout = {
        "height": HEIGHT,
        "margin": {"l": 44, "r": 10, "t": 22, "b": 60},  # a legend widens it, but an empty chart has none
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "x unified",
        "showlegend": True,
        "legend": {"orientation": "h", "y": -0.22, "yanchor": "top", "x": -0.05, "font": {"size": 12}},
        "xaxis": {
            "title": {"text": "Epoch", "standoff": 4},
            "range": [0.5, max(planned, len(history)) + 0.5],
            "tickformat": "d",
            "dtick": 1 if max(planned, len(history)) < 8 else None,
            "showgrid": False,
            "zeroline": False,
            "showline": True,
            "fixedrange": True,
        },
        "yaxis": {"tickformat": number, "zeroline": False, "fixedrange": True, "range": [0, _top(history, measure)]},
        "shapes": [
            {"type": "line", "x0": e.number, "x1": e.number, "y0": 0, "y1": 1, **on_paper}
            | {"line": {"color": GREY, "width": 1, "dash": "dot"}}
            for e in rounds
        ],
        "annotations": [
            {"x": e.number, "y": 1, "text": _photos(e.photos, e is rounds[-1]), "showarrow": False, **on_paper}
            | {"xanchor": "left", "xshift": -6, "yanchor": "bottom", "font": {"size": 11, "color": GREY}}
            for e in rounds
        ],
    }
    return {"data": traces, "layout": layout}


def _top(history: list[Epoch], measure: str) -> float:
    if measure == "accuracy":
        return 1.03
    return 1.08 * max((max(epoch.loss, epoch.validation_loss or 0) for epoch in history), default=3)


def _photos(count: int, spelled_out: bool) -> str:
    return f"{count:,} photos" if spelled_out else f"{count / 1000:.0f}k" if count >= 1000 else str(count)
