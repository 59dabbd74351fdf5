"""Inside a real network."""

import numpy as np
import streamlit as st

from core.lessons import inside
from core.lessons.inside import Journey
from core.media import painting
from core.models import library
from core.networks.published import EFFICIENTNET
from pages.parts.learn.lesson import explain, layout
from pages.parts.learn.small_cnn import train_small_cnn
from pages.parts.shared import figures, visitor
from pages.parts.shared.board import Frame, board
from pages.parts.shared.figures import panel
from pages.parts.shared.opened_network import opened

ACROSS, MAPS = 8, 24


def draw(photo: np.ndarray) -> None:
    stage, side = layout()
    saved = [] if visitor.is_guest() else inside.convolutional_models()
    names = {card.id: card.name for card in saved} | {"": f"{EFFICIENTNET.title}, pretrained"}
    model_id = side.selectbox("Network", names, format_func=names.__getitem__) or None
    with stage:
        if visitor.is_guest() and not inside.is_open(EFFICIENTNET):
            st.markdown("This lesson needs a network that the presenter has not got ready. Try the other nine.")
        elif opened(model_id):
            journey = inside.journey(photo, library.load(model_id) if model_id else None)
            stops = _stops(journey)
            strip = "".join(
                f'<div data-frame="{index}">{figures.picture(small, "")}{frame.label}</div>'
                for index, (small, frame) in enumerate(stops)
            )
            html = f'<div class="stops">{strip}</div>{figures.slot("sum", "sum")}{figures.slot("detail", "detail")}'
            board("inside", html, [frame for _, frame in stops], start=1, seconds=15)
    explain(
        side,
        "A real network is the same few steps, stacked deep. Point along the row: the maps get smaller and more "
        "numerous, and go from edges to parts to whole things. Nobody chose these filters: they were learned.",
        r"\text{maps} = \text{stage}_n(\dots \text{stage}_1(\text{photo})) \qquad "
        r"\text{shares} = \text{softmax}(\text{head}(\text{pool}(\text{maps})))",
        "Shapes are height × width × maps. Each map is scaled to its own brightest part: blue is above zero and orange "
        "below. The pretrained network chooses among ImageNet's 1,000 everyday things, so it knows “warplane” but no "
        "particular type.",
    )
    if not visitor.is_guest():
        with side:
            train_small_cnn()
    with st.card("How the Standard recipe differs"):
        st.markdown(
            "Its two networks, SigLIP 2 and DINOv2, are **vision transformers**. They cut the photo into small "
            "**patches** (14 × 14 of them for SigLIP, 16 × 16 for DINOv2) and turn each into a list of numbers, which "
            "is their only convolution. Then, in each of twelve layers, every patch weighs up all the others and takes "
            "in what it finds useful. That is **attention**: the nose can consult the tail at once, where a kernel "
            "sees only its neighbours. Both were trained on over a hundred million pictures and stay frozen here, so "
            "your photos teach only the last dense layer."
        )


def _stops(journey: Journey) -> list[tuple[np.ndarray, Frame]]:
    """For each stop on the way, a small picture and its frame."""
    width, *_, count = journey.filters.shape
    filters = figures.filter_tiles(painting.png_url(painting.filter_strip(journey.filters)), count, ACROSS)
    first = figures.row(
        panel("", figures.picture(journey.seen, "The photo"), most=20, narrow=100),
        panel("", filters, share=1.6, narrow=100),
    )
    said = f"The photo as it gets it, and the <b>{count}</b> filters of its first layer, each {width} × {width} × 3"
    stops = [(journey.seen, Frame(_shape(journey.seen), {"sum": said, "detail": first}))]
    for number, stage in enumerate(journey.stages, 1):
        maps = [painting.glowing(stage[..., index]) for index in inside.liveliest(stage, MAPS)]
        tiles = "".join(f'<img src="{painting.png_url(one)}" alt="">' for one in maps)
        said = f"Stage {number}: the {len(maps)} liveliest of its <b>{stage.shape[2]:,}</b> feature maps"
        detail = f'<div class="tiles" style="--across:{ACROSS}">{tiles}</div>'
        overview = painting.glowing(inside.activity(stage))
        stops.append((overview, Frame(_shape(stage), {"sum": said, "detail": detail})))
    vector = painting.glowing(painting.folded(journey.vector))
    last = figures.row(
        panel("The pooled vector", figures.picture(vector, "The pooled vector"), most=18, narrow=100),
        "→",
        panel(f"The likeliest of {journey.classes:,} classes", figures.share_bars(journey.top), share=1.4, narrow=100),
    )
    said = f"The {journey.pooling} value of each map: <b>{len(journey.vector):,}</b> numbers for the head to score"
    return [*stops, (vector, Frame("Scores", {"sum": said, "detail": last}))]


def _shape(array: np.ndarray) -> str:
    return "×".join(map(str, array.shape))
