"""Tables and JSON on standard output."""

import json

import pandas as pd


def one_line(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(filter(str.isprintable, str(text)))


def print_table(table: pd.DataFrame) -> None:
    cells = table.astype(object).where(table.notna(), "").map(one_line)
    rows = [list(map(str, table.columns)), *cells.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1))
