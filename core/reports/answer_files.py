"""The table of answers as a file to keep or send."""

import pandas as pd

from ..recognition.identification import Identification
from . import spreadsheet, templating
from .answers import CORRECT, Report

MAX_THUMBNAILS = 3000  # about 10 MB, which can still be mailed


def as_csv(report: Report) -> bytes:
    return spreadsheet.csv_text(report.table).encode("utf-8-sig")  # the mark tells Excel that it is UTF-8


def as_xlsx(report: Report) -> bytes:
    if not (totals := report.totals):
        return spreadsheet.xlsx_bytes(report.table)
    score = [("Images", totals.images), ("Correct", totals.correct), ("Accuracy", totals.accuracy)]
    return spreadsheet.xlsx_bytes(report.table, [*score, *[("Note", totals.remark)] * bool(totals.remark)])


def as_html(identification: Identification, report: Report) -> str:
    table = report.table
    wrong = ~table[CORRECT].fillna(True) if CORRECT in table else pd.Series(False, table.index)
    pictured = wrong.sort_values(ascending=False, kind="stable").index[:MAX_THUMBNAILS]  # mistakes come first
    thumbnails = {index: answer.thumbnail for index in pictured if (answer := identification.answers[index])}
    cells = table.astype(object).map(_as_text).to_numpy().tolist()
    return templating.document(
        "answers.html",
        title=f"Answers from {identification.model.card.name}",
        columns=list(table.columns),
        rows=[(thumbnails.get(index), wrong[index], row) for index, row in zip(table.index, cells, strict=True)],
        totals=report.totals,
        waiting=len(identification.entries) - len(table),
        pictured=len(pictured),
    )


def _as_text(cell: object) -> str:
    if pd.isna(cell):
        return ""
    if pd.api.types.is_bool(cell):
        return "✓ yes" if cell else "✗ no"
    return f"{cell:.1%}" if isinstance(cell, float) else str(cell)
