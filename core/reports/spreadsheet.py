"""Tables for spreadsheet programs, in which names must stay text."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(table: pd.DataFrame) -> str:
    """An apostrophe goes before text that a spreadsheet would otherwise run as a formula."""
    guarded = table.map(lambda cell: f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell)
    return guarded.to_csv(index=False, float_format="%.4f", lineterminator="\n")
