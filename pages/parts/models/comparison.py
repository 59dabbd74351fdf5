"""Models side by side: their scores on the same photos, where they differ, and their curves."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core.media.listing import resolve
from core.models import ready_made
from core.models.card import Card
from core.models.choice import model_with
from core.reports.comparison import Comparison, compare
from pages.parts.shared import curves, pictures, report_parts, work
from pages.parts.shared.folder_picker import path_or_browse
from pages.parts.shared.live_chart import live_chart
from pages.parts.shared.notices import plain

LINES = ((curves.BLUE, "solid"), (curves.ORANGE, "dash"), (curves.GREEN, "dot"), ("#A065E0", "dashdot"))
FOLDER, WORK = "compare.folder", "compare.work"
TESTS, A_FOLDER = "Their test photos", "A folder"


def model_comparison(cards: Sequence[Card]) -> None:
    names = {card.id: card.name for card in cards} | {ready_made.ID: ready_made.NAME}
    which, what = st.columns([3, 2])
    chosen = which.multiselect("Models", names, list(names)[:2], names.__getitem__, max_selections=len(LINES))
    with what:
        of_folder = st.segmented_control("Photos", (TESTS, A_FOLDER), default=TESTS, required=True) == A_FOLDER
        if of_folder:
            path_or_browse("Path of a folder of photos", "compare.path", _use_folder)
    folder = st.session_state.get(FOLDER) if of_folder else None
    if len(chosen) < 2:
        st.markdown("Choose two or more models to compare.")
        return
    if of_folder and not folder:
        st.markdown("Choose a folder of photos. If it holds a folder per class, the answers are scored.")
        return
    models, comparison = list(map(model_with, chosen)), None
    task = work.of_tab().ensure(WORK, lambda show: compare(models, folder, show), (models, folder))
    with st.container(border=True):
        if work.succeeded(task, patience=1):
            _scores(comparison := task.result())
    if trained := [card for one in chosen for card in cards if card.id == one and card.training]:
        for column, (measure, (title, caption)) in zip(st.columns(2), curves.CAPTIONS.items(), strict=True):
            with column.card(f"{title} on validation photos", caption=caption):
                live_chart(_overlaid(trained, measure), f"compare-{measure}-{'-'.join(chosen)}")
    if comparison and len(comparison.photos):
        _photos(comparison)


def _use_folder(text: str) -> None:
    st.session_state[FOLDER] = resolve(text)
    work.of_tab().forget(WORK)  # the same folder may hold other photos by now


def _scores(comparison: Comparison) -> None:
    st.markdown(f"#### {plain(comparison.verdict)}")
    if comparison.scored.any():
        report_parts.show("scores", [model.card.name for model in comparison.models], comparison.scores)
    if comparison.remarks:
        st.caption(plain(" ".join(comparison.remarks)))


@st.fragment
def _photos(comparison: Comparison) -> None:
    disputed = comparison.disputed
    with st.card("The same photos through each", caption=f"They disagree on {disputed.sum():,} of {len(disputed):,}."):
        only = st.toggle("Only where they disagree", bool(disputed.any()), disabled=not disputed.any())
        place = st.container()
        page = pictures.one_page(comparison.photos[disputed] if only else comparison.photos, "compared", 16)
        with place:
            report_parts.photos(page, pd.Series([_caption(comparison, row) for row in page.index]))


def _caption(comparison: Comparison, row: int) -> str:
    photo, scored = comparison.photos.loc[row], comparison.scored[row]
    marks = np.where(comparison.correct[row], "✓ ", "✗ ") if scored else [""] * len(comparison.models)
    answers = zip(marks, comparison.said[row], comparison.confidence[row], comparison.models, strict=True)
    lines = [f"{mark}{said} {share:.0%} · {model.card.name}" for mark, said, share, model in answers]
    return "\n".join([f"Filed as {photo['label']}" if scored else "Not scored", *lines, photo["file"]])


def _overlaid(cards: Sequence[Card], measure: str) -> dict[str, Any]:
    number, traces = ".0%" if measure == "accuracy" else ".2f", []
    for card, (colour, dash) in zip(cards, LINES, strict=False):
        assert card.training
        known = [epoch for epoch in card.training.history if epoch.validation_loss is not None]
        traces.append(
            {
                "name": escape(card.name, quote=False),  # Plotly reads tags
                "x": [epoch.number for epoch in known],
                "y": [getattr(epoch, f"validation_{measure}") for epoch in known],
                "mode": "lines" if len(known) > 1 else "markers",
                "line": {"color": colour, "dash": dash, "width": 2.5},
                "hovertemplate": f"%{{y:{number}}}",
            }
        )
    layout = {
        "height": curves.HEIGHT,
        "margin": {"l": 44, "r": 10, "t": 8, "b": 0},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "x unified",
        "showlegend": True,
        "legend": {"orientation": "h", "y": -0.22, "yanchor": "top"},
        "xaxis": {"title": {"text": "Epoch", "standoff": 4}, "showgrid": False, "zeroline": False, "fixedrange": True},
        "yaxis": {"tickformat": number, "rangemode": "tozero", "zeroline": False, "fixedrange": True},
    }
    return {"data": traces, "layout": layout}
