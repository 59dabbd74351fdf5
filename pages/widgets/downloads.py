"""Download buttons. Each file is made only when its button is pressed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.recognition.batch import Batch
from core.reports import answer_files
from core.reports.answers import Report

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def download(label: str, make: Callable[[], str | bytes], name: str, mime: str, **looks: Any) -> None:
    looks.setdefault("icon", ":material/download:")
    st.download_button(label, make, name, mime, on_click="ignore", **looks)


def answer_downloads(batch: Batch, report: Report) -> None:
    files: tuple[tuple[str, Callable[[], str | bytes], str, str, str], ...] = (
        ("Report with pictures (HTML)", lambda: answer_files.as_html(batch, report), "html", "text/html", "article"),
        ("Excel workbook (xlsx)", lambda: answer_files.as_xlsx(report), "xlsx", XLSX, "table"),
        ("Plain table (CSV)", lambda: answer_files.as_csv(report), "csv", "text/csv", "csv"),
    )
    with st.popover("Download", icon=":material/download:"):
        for label, make, suffix, mime, icon in files:
            download(label, make, f"planespotter.{suffix}", mime, type="tertiary", icon=f":material/{icon}:")
