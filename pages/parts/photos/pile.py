"""Photos with no class yet: sort them into heaps, and name each heap."""

import pandas as pd
import streamlit as st

from core import words
from core.curation import edits, pile
from core.datasets.dataset import Dataset
from pages.parts.photos.health import looked_closer
from pages.parts.photos.tick_gallery import tick_gallery
from pages.parts.shared import pictures, steps, work
from pages.parts.shared.class_box import class_box
from pages.parts.shared.model_picker import model_picker
from pages.parts.shared.notices import plain

WAYS = ("Group the look-alikes", "Ask a model", "One by one")
PREVIEW, HEAPS_PER_PAGE = 7, 6


def sort_pile(dataset: Dataset) -> None:
    photos = dataset.unlabelled.drop_duplicates("id").set_index("id", drop=False)
    way = st.radio("How to sort them", WAYS, horizontal=True, key="pile_way", persist_state="page")
    if way == WAYS[2]:
        tick_gallery(dataset, photos, photos["file"], "pile")
        return
    heaps = _look_alikes(dataset) if way == WAYS[0] else _suggestions(dataset)
    remaining = [
        (n, heap, rows)
        for n, heap in enumerate(heaps)
        if len(rows := photos.loc[[i for i in heap.ids if i in photos.index]])
    ]
    place = st.container()
    for index in pictures.one_page(pd.DataFrame(index=range(len(remaining))), "heaps", HEAPS_PER_PAGE).index:
        number, heap, rows = remaining[index]
        with place.container(border=True):
            _heap(dataset, heap, rows, f"heap-{number}-{len(rows)}-{id(dataset)}-{steps.turn()}")


def _look_alikes(dataset: Dataset) -> list[pile.Heap]:
    scores = looked_closer(dataset, "to find which are alike")
    if scores is None:
        return []
    count = st.slider(
        "How many groups", 2, 40, 8, help="Ask for more than you expect: two groups can get one name.", width=420
    )
    # Kept, so that naming one heap does not deal the others out again.
    wanted = (dataset.root, id(scores), count)
    held = st.session_state.get("look_alikes")
    if not held or held[0] != wanted or len(dataset.unlabelled) > held[1]:
        held = st.session_state["look_alikes"] = (
            wanted,
            len(dataset.unlabelled),
            pile.by_likeness(dataset.unlabelled, scores, count),
        )
    return held[2]


def _suggestions(dataset: Dataset) -> list[pile.Heap]:
    with st.container(width=420):
        model = model_picker()
    st.caption("A model's suggestions are learned from but never scored. For a test score, name some photos yourself.")
    # As for look-alikes, it is asked again only if photos have come.
    wanted = (dataset.root, model, len(dataset.unlabelled))
    if (held := st.session_state.get("asked")) and held[:2] == wanted[:2] and held[2] >= wanted[2]:
        wanted = held
    st.session_state["asked"] = wanted
    task = work.of_tab().ensure("heaps", lambda show: pile.by_model(dataset.unlabelled, model, show), wanted)
    return task.result() if work.succeeded(task) else []


def _heap(dataset: Dataset, heap: pile.Heap, rows: pd.DataFrame, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{words.count(len(rows), 'photo')}**", width="content")
        if heap.suggestion and st.button(f"Accept {plain(heap.suggestion)}", type="primary", key=f"accept-{key}"):
            steps.make(edits.relabel, dataset, rows, heap.suggestion, True)
        if name := class_box(edits.classes_of(dataset), "Name them…", f"name-{key}"):
            # Whatever they are called, a model chose who is in a suggested heap.
            steps.make(edits.relabel, dataset, rows, name, bool(heap.suggestion))
        every = st.toggle("Look through them", key=f"every-{key}")
    if every:
        tick_gallery(dataset, rows, rows["file"], key)
    else:
        spread = rows.iloc[:: max(1, len(rows) // PREVIEW)].head(PREVIEW)
        pictures.tiles(((url, "") for url in pictures.thumbnails(spread)), width=135)
