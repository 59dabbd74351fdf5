"""A dataset's photos, to be ticked and then filed under another class or left out."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from core.curation import edits
from core.datasets.dataset import Dataset
from core.datasets.reasons import Reason
from pages.parts.shared import steps
from pages.parts.shared.class_box import class_box
from pages.parts.shared.ticks import ticks

Action = Callable[[Dataset, pd.DataFrame], object]


@st.fragment
def tick_gallery(
    dataset: Dataset, photos: pd.DataFrame, captions: pd.Series, key: str, first: Mapping[str, Action] | None = None
) -> None:
    """`first` are buttons that come before the usual ones, each given the ticked rows."""
    ticked, bar, key = ticks(photos, captions, key, (dataset.history.version, steps.turn()))
    if ticked.empty:
        return
    usual = {} if (ticked["reason"] == Reason.BY_USER).all() else {"Leave out": edits.leave_out}
    with bar:
        for label, action in {**(first or {}), **usual}.items():
            if st.button(label, key=f"{label}-{key}", type="secondary" if label in usual else "primary"):
                steps.make(action, dataset, ticked)
        if name := class_box(edits.classes_of(dataset), f"File {len(ticked):,} under…", f"under-{key}"):
            steps.make(edits.relabel, dataset, ticked, name)
