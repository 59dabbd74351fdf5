"""Files that are not used, and why."""

import streamlit as st

from core.curation import edits
from core.datasets.dataset import Dataset
from core.datasets.reasons import Reason
from pages.parts.photos.tick_gallery import tick_gallery


def skipped_files(dataset: Dataset) -> None:
    if dataset.unused.empty:
        st.markdown("No file is skipped.")
        return
    files = dataset.unused.sort_values(
        "reason", key=lambda why: why.map(why.value_counts()), kind="stable"
    )  # rare first
    st.dataframe(files[["file", "reason"]], hide_index=True, column_config={"file": "File", "reason": "Why"})
    yours = dataset.left_out[dataset.left_out["reason"] == Reason.BY_USER]
    if len(yours):
        st.subheader("Left out by you")
        tick_gallery(
            dataset, yours, yours["label"].replace("", "No class yet"), "left-out", {"Bring back": edits.bring_back}
        )
