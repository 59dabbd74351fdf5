"""The table of answers, filling up as the photos are done."""

import pandas as pd
import streamlit as st

from core.recognition.batch import Batch
from core.reports import answers
from core.reports.answers import Report, Totals
from core.reports.spreadsheet import csv_text
from pages.widgets import pictures
from pages.widgets.notices import plain

ROWS_PER_PAGE = 200
ROW_HEIGHT = 52
COLUMNS = {
    "Photo": st.column_config.ImageColumn(width=76),
    answers.NAME: st.column_config.TextColumn(width=150),
    answers.CONFIDENCE: st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, width=125),
    answers.AIRCRAFT: st.column_config.NumberColumn(help="How many were found. The row names the largest.", width=62),
}


def totals_row(totals: Totals) -> None:
    with st.container(horizontal=True):
        st.metric("Images", f"{totals.images:,}")
        st.metric("Correct", f"{totals.correct:,}")
        st.metric("Accuracy", "–" if totals.accuracy is None else f"{totals.accuracy:.2%}")
    if totals.remark:
        st.caption(plain(totals.remark))


def answer_table(batch: Batch, report: Report) -> int | None:
    """Returns the position in the batch of the photo to show close up."""
    table = report.table
    with st.container(horizontal=True, vertical_alignment="center"):
        if report.totals and st.toggle("Only the mistakes"):
            table = table[~table[answers.CORRECT].fillna(True)]
        st.space("stretch")
        st.download_button(
            "Download CSV",
            lambda: csv_text(report.table).encode("utf-8-sig"),  # the mark tells Excel that it is UTF-8
            "planespotter.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
    place = st.container()
    page = pictures.one_page(table, "answers", ROWS_PER_PAGE)
    if page.empty:
        st.caption("No rows to show.")
        return None
    picked = place.dataframe(
        _for_screen(page, batch),
        hide_index=True,
        column_config=COLUMNS,
        row_height=ROW_HEIGHT,
        height=min(len(page), 10) * ROW_HEIGHT + 38,
        placeholder="",
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        key=f"answers-{page.index[0]}-{len(table) == len(report.table)}",
    ).selection
    rows = [*(row for row, _ in picked.cells), *picked.rows]
    return int(page.index[rows[0] if rows and rows[0] < len(page) else 0])


def _for_screen(page: pd.DataFrame, batch: Batch) -> pd.DataFrame:
    shown = page.copy()
    shown.insert(0, "Photo", [((answer := batch.answers[index]) and answer.thumbnail) or None for index in page.index])
    shown[answers.CONFIDENCE] = shown[answers.CONFIDENCE].round(3)
    if answers.CORRECT in shown:
        shown[answers.CORRECT] = shown[answers.CORRECT].map({True: "✓ yes", False: "✗ no"})
        if shown[answers.EXPECTED].nunique() == 1:
            del shown[answers.EXPECTED]
    return shown
