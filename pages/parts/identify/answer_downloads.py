"""The table of answers, as files."""

from collections.abc import Callable

import streamlit as st

from core.recognition.identification import Identification
from core.reports import answer_files
from core.reports.answers import Report
from pages.parts.shared.downloads import download

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def answer_downloads(identification: Identification, report: Report) -> None:
    files: tuple[tuple[str, Callable[[], str | bytes], str, str, str], ...] = (
        (
            "Report with pictures (HTML)",
            lambda: answer_files.as_html(identification, report),
            "html",
            "text/html",
            "article",
        ),
        ("Excel workbook (xlsx)", lambda: answer_files.as_xlsx(report), "xlsx", XLSX, "table"),
        ("Plain table (CSV)", lambda: answer_files.as_csv(report), "csv", "text/csv", "csv"),
    )
    with st.popover("Download", icon=":material/download:"):
        for label, make, suffix, mime, icon in files:
            download(label, make, f"planespotter.{suffix}", mime, type="tertiary", icon=f":material/{icon}:")
