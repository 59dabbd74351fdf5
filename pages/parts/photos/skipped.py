"""Files that are not used, and why."""

import streamlit as st

from core.datasets import edits
from core.datasets.dataset import Dataset
from core.datasets.reasons import Reason
from pages.parts.photos.tick_gallery import tick_gallery


def skipped_files(dataset: Dataset) -> None:
    if dataset.skipped.empty:
        st.markdown("Every photo is used.")
        return
    st.dataframe(dataset.skipped[["file", "reason"]], hide_index=True, column_config={"file": "File", "reason": "Why"})
    yours = dataset.left_out[dataset.left_out["reason"] == Reason.BY_USER]
    if len(yours):
        st.subheader("Left out by you")
        back = {"Bring back": lambda rows: edits.approve(dataset.root, list(rows["id"]))}
        tick_gallery(dataset, yours, yours["label"], "left-out", back)
