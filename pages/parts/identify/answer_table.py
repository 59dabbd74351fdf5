"""The table of answers, filling up as the photos are done."""

import pandas as pd
import streamlit as st

from core import words
from core.recognition.answer import Verdict
from core.recognition.identification import Identification
from core.reports import answers
from core.reports.answers import Report, Totals, Truth
from pages.parts.shared import pictures
from pages.parts.shared.given_photos import given

ROWS_PER_PAGE = 200
ROW_HEIGHT = 52
COLUMNS = {
    "Photo": st.column_config.ImageColumn(width=76),
    answers.NAME: st.column_config.TextColumn(width=140),
    answers.CONFIDENCE: st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, width=125),
    answers.REALLY: st.column_config.TextColumn(help="What you said that it is.", width=100),
    answers.AIRCRAFT: st.column_config.NumberColumn(help="How many were found. The row names the largest.", width=66),
}


def truth_box(identification: Identification) -> Truth | None:
    card = identification.model.card
    by_folder = answers.by_folder(card)
    has_folders = answers.has_class_folders(identification.entries, card)
    options = {"": "Don't check", "/": "A folder per class"} | {
        f"={n}": f"These should all be {n}" for n in card.classes
    }
    check = st.selectbox(
        "Check the answers", options, int(has_folders), options.__getitem__, key=f"check-{has_folders}", width=250
    )
    return by_folder if check == "/" else answers.all_are(check[1:], card) if check else None


def totals_row(totals: Totals) -> None:
    st.metric("Images", f"{totals.images:,}", width="content")
    st.metric("Correct", f"{totals.correct:,}", width="content")
    st.metric("Accuracy", "–" if totals.accuracy is None else f"{totals.accuracy:.2%}", width="content")


def filtered(report: Report) -> tuple[pd.DataFrame, str]:
    """The rows that the user asked for, and a name for that choice."""
    table = report.table
    views = ["All", *["Mistakes"] * bool(report.totals), "Unsure", "Unfamiliar"]
    view = st.segmented_control(
        "Show",
        views,
        default="All",
        required=True,
        label_visibility="collapsed",
        key=f"view-{len(views)}-{given().clearings}",
        persist_state="page",
    )
    names = sorted(answers.filed_as(table).dropna().unique(), key=words.natural_order)
    name = st.selectbox(
        "Class",
        names,
        None,
        placeholder="Any class",
        label_visibility="collapsed",
        key=f"type-{given().clearings}",
        width=150,
    )
    if view == "Mistakes":
        table = table[~table[answers.CORRECT].fillna(True)]
    elif view != "All":
        table = answers.still_open(table, Verdict(view.lower()))
    return table[answers.filed_as(table) == name] if name else table, f"{view}-{name}"


def answer_table(identification: Identification, table: pd.DataFrame, view: str) -> list[int]:
    """Returns the positions of the selected photos, or else of the first that could be read."""
    place = st.container()
    page = pictures.one_page(table, "answers", ROWS_PER_PAGE)
    if page.empty:
        st.caption("No photos to show.")
        return []
    # Selections are positions. Where rows can come or go above them, they must not outlive the change.
    order = page.index[0] if view == "All-None" else hash(tuple(page.index))
    picked = place.dataframe(
        _for_screen(page, identification),
        hide_index=True,
        column_config=COLUMNS,
        row_height=ROW_HEIGHT,
        height=min(len(page), 10) * ROW_HEIGHT + 38,
        placeholder="",
        on_select="rerun",
        selection_mode=["multi-row", "single-cell"],
        key=f"answers-{view}-{order}-{hash(tuple((entry.stamp, entry.file.name) for entry in identification.entries))}",
    ).selection
    rows = [row for row in picked.rows or [row for row, _ in picked.cells] if row < len(page)]
    return [int(page.index[row]) for row in rows or [page[answers.CONFIDENCE].notna().argmax()]]


def _for_screen(page: pd.DataFrame, identification: Identification) -> pd.DataFrame:
    shown = page.copy()
    shown.insert(
        0, "Photo", [answer.thumbnail or None for index in page.index if (answer := identification.answers[index])]
    )
    shown[answers.CONFIDENCE] = shown[answers.CONFIDENCE].round(3)
    if answers.CORRECT in shown:
        shown[answers.CORRECT] = shown[answers.CORRECT].map({True: "✓ yes", False: "✗ no"})
        if shown[answers.EXPECTED].nunique() == 1:
            del shown[answers.EXPECTED]
    return shown
