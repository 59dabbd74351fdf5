"""What the cells of a table's row say: the photo's part of the split, its class, and its boxes."""

import json
import re
from collections.abc import Callable
from functools import partial

from ...media.listing import printable
from .annotations import DAMAGE, finite
from .parts import TEST, TRAIN, VALIDATION, part_named
from .reading import Outline
from .sheet import Sheet

PART_HEADINGS = ("split", "set", "subset", "dataset", "partition")
CORNER_HEADINGS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom"))
SIZE_HEADINGS = (("x", "y", "width", "height"), ("x", "y", "w", "h"), ("bboxx", "bboxy", "bboxwidth", "bboxheight"))
MEASURES = {heading for headings in (*CORNER_HEADINGS, *SIZE_HEADINGS) for heading in headings}
FLAG_HEADINGS = {"isvalid": VALIDATION, "isval": VALIDATION, "istest": TEST}
NO_VALUE = frozenset({"nan", "null", "n/a", "#n/a"})
LONGEST_SIDE = 66_000  # pixels, which is all that a JPEG can have


class BadRow(Exception):
    pass


def parts(sheet: Sheet) -> Callable[[list[str]], str]:
    if (named := sheet.column(*PART_HEADINGS)) is not None:
        return lambda row: part_named(row[named])
    flags = {n: part for heading, part in FLAG_HEADINGS.items() if (n := sheet.column(heading)) is not None}
    return lambda row: next(
        (p for n, p in flags.items() if row[n].lower() in ("true", "1", "yes")), TRAIN * bool(flags)
    )


def marks(label: str, outline: Outline | None) -> list[tuple[str, Outline | None]]:
    """What one cell says. Label Studio puts a photo's rectangles there as JSON, in percent."""
    if not label.startswith(("[{", '{"', '["', "[]")):
        return [("" if label.lower() in NO_VALUE else label, outline)]
    try:
        found: list[tuple[str, Outline | None]] = []
        for shape in json.loads(label):
            x, y, width, height = (finite(shape[key]) for key in ("x", "y", "width", "height"))
            found.append((printable(shape["rectanglelabels"][0]), Outline((x, y, x + width, y + height), (100, 100))))
        return found
    except DAMAGE:
        raise BadRow("holds neither one class nor rectangles") from None


def outlines(sheet: Sheet) -> Callable[[list[str]], Outline | None]:
    for headings in (*CORNER_HEADINGS, *SIZE_HEADINGS):
        columns = [column for heading in headings if (column := sheet.column(heading)) is not None]
        if len(columns) == 4:
            break
    else:
        return lambda row: None
    sides = [sheet.column(f"image{side}", f"img{side}", side) for side in ("width", "height")]
    frame_columns = [column for column in sides if column is not None and column not in columns]
    number = partial(_number, _thousands([row[n] for _, row in sheet.rows for n in (*columns, *frame_columns)]))

    def outline(row: list[str]) -> Outline | None:
        if not any(row[column] for column in columns):
            return None
        left, top, right, bottom = (number(row[column]) for column in columns)
        corners = (left, top, left + right, top + bottom) if headings in SIZE_HEADINGS else (left, top, right, bottom)
        frame = [number(row[column] or "0") for column in frame_columns]
        if max(corners) <= 1.001:
            return Outline(corners, (1, 1))
        return Outline(corners, (frame[0], frame[1]) if len(frame) == 2 and min(frame) >= 2 else None)

    return outline


def _thousands(cells: list[str]) -> re.Pattern[str]:
    """What may be a thousand and more, or little more than one: 1,234, and 1.234 unless other cells settle that."""
    unclear = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
    decimal = re.compile(r"[+-]?\d*\.\d+")
    has_decimal_points = any(
        decimal.fullmatch(cell) and (not unclear.fullmatch(cell) or float(cell) > LONGEST_SIDE / 1000) for cell in cells
    )
    return re.compile(r"[1-9]\d{0,2},\d{3}") if has_decimal_points else unclear


def _number(unclear: re.Pattern[str], cell: str) -> float:
    if re.fullmatch(r"[+-]?\d*[.,]?\d+([eE][+-]?\d\d?)?", cell) and not unclear.fullmatch(cell):
        return float(cell.replace(",", "."))
    raise BadRow(f'has "{cell}" where a plain number such as 1234 or 12.5 belongs')
