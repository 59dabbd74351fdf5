"""All the photos on a map, with the alike ones close together."""

from html import escape

import pandas as pd
import streamlit as st

from core.datasets.dataset import Dataset
from pages.parts.photos.health import looked_closer
from pages.parts.photos.tick_gallery import tick_gallery

COLOURS = "#3B82F6 #F08A24 #14A38B #A065E0 #E0527A #8A9A1B #22A6C9 #8B93A1 #B5651D #D9B310 #6C7BD9".split()
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star")
MANY = 3000  # points, beyond which the browser needs WebGL


def similarity_map(dataset: Dataset) -> None:
    scores = looked_closer(dataset, "and lay them out so that alike ones lie together")
    if scores is None:
        return
    photos = pd.concat([dataset.examples, dataset.unlabelled], ignore_index=True).join(scores[["x", "y"]], on="id")
    photos = photos.dropna(subset="x").replace({"label": {"": "no class yet"}})
    groups = [group for _, group in photos.groupby("label")]
    left, right = st.columns([3, 2], gap="medium")
    chosen = left.plotly_chart(
        _figure(groups, len(photos)),
        on_select="rerun",
        config={
            "scrollZoom": True,
            "displaylogo": False,
            "displayModeBar": True,
            "modeBarButtonsToRemove": ["toImage"],
        },
        key=f"map-{id(dataset)}",
    ).selection.points
    with right:
        if chosen:
            rows = photos.loc[[groups[point["curve_number"]].index[point["point_index"]] for point in chosen]]
            tick_gallery(dataset, rows, rows["label"], "map")
        else:
            st.markdown(
                "Each mark is a photo, and alike photos lie close together. **Drag around some marks** to see their "
                "photos, and scroll to zoom. A mark among another class's is worth a look."
            )


def _figure(groups: list[pd.DataFrame], count: int) -> dict[str, object]:
    traces = [
        {
            "type": "scattergl" if count > MANY else "scatter",
            "mode": "markers",
            "x": group["x"].to_numpy("float32"),
            "y": group["y"].to_numpy("float32"),
            "name": escape(group["label"].iloc[0], quote=False),
            "hoverinfo": "name",
            "hoverlabel": {"namelength": -1},
            "marker": {
                "color": COLOURS[n % len(COLOURS)],
                "symbol": SYMBOLS[n % len(SYMBOLS)],
                "size": 4 if count > MANY else 8,
            },
        }
        for n, group in enumerate(groups)
    ]
    hidden, margin = {"visible": False}, {"l": 0, "r": 0, "t": 30, "b": 0}
    return {
        "data": traces,
        "layout": {"height": 520, "dragmode": "lasso", "xaxis": hidden, "yaxis": hidden, "margin": margin},
    }
