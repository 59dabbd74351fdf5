"""Tables for spreadsheet programs, in which names must stay text."""

import io
import re
from collections.abc import Sequence

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WIDEST = 60  # characters


def csv_text(table: pd.DataFrame) -> str:
    """An apostrophe goes before text that a spreadsheet would otherwise run as a formula."""
    guarded = table.map(lambda cell: f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell)
    return guarded.to_csv(index=False, float_format="%.4f", lineterminator="\n")


def xlsx_bytes(table: pd.DataFrame, totals: Sequence[tuple[str, object]] = ()) -> bytes:
    """Fractions show as percentages. `totals` get a sheet of their own, so that sorting the table leaves them be."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheets = [
        (book.active, [list(table.columns), *table.astype(object).where(table.notna(), None).to_numpy().tolist()])
    ]
    if totals:
        sheets.append((book.create_sheet("Totals"), [list(pair) for pair in totals]))
    for sheet, rows in sheets:
        for row in rows:
            sheet.append([NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value for value in row])
        for column in sheet.columns:
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type, cell.number_format = "s", "@"  # text now, and still text after an edit
                elif isinstance(cell.value, float):
                    cell.number_format = "0.00%"
            longest = max(len(cell.value) if isinstance(cell.value, str) else 7 for cell in column)
            sheet.column_dimensions[column[0].column_letter].width = min(longest + 4, WIDEST)
    first = book.active
    first.title, first.freeze_panes, first.auto_filter.ref = "Answers", "A2", first.dimensions
    for cell in first[1]:
        cell.font = Font(bold=True)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
