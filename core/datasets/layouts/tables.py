"""Labels, and perhaps boxes, from tables: one for all the photos, one for each part of a split, or one per photo."""

import re
from collections.abc import Callable

from ... import words
from ...errors import Question, UserError
from ...media.listing import Listing
from .layout import Labelled, Layout, Outline, PhotoIndex, part_in, part_named, stem
from .sheet import Sheet, read_sheet, squeeze

SUFFIXES = (".csv", ".tsv", ".xlsx")
LABEL_HEADINGS = frozenset("label labels class classes classname category type species breed tag target".split())
PART_HEADINGS = ("split", "set", "subset", "dataset", "partition")
CORNER_HEADINGS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom"))
SIZE_HEADINGS = (("x", "y", "width", "height"), ("x", "y", "w", "h"), ("bboxx", "bboxy", "bboxwidth", "bboxheight"))


class WhichColumn(Question):
    """More than one column could hold the classes, so the user must choose."""

    def __init__(self, table: str, choices: list[str]) -> None:
        message = f"It is not clear which column of {table} holds the classes: {words.listed(choices, 12)}."
        super().__init__(message, "label_column", choices)


def tables(listing: Listing, index: PhotoIndex, label_column: str, optional: bool) -> Layout:
    """Where the photos are in class folders already, a table is `optional`, and counts only if it is clear."""
    layout, used, unknown, problems = Layout([]), [], [], []
    for file in (entry.file for entry in listing.others if entry.file.suffix in SUFFIXES):
        if file.name.rpartition("/")[2].startswith("~$") or "submission" in file.name.lower():
            continue  # Excel's lock file; a Kaggle competition's made-up answers
        try:
            if (sheet := read_sheet(file, index)) and (label_of := _labels(sheet, label_column, optional)):
                examples, missing = _examples(sheet, index, label_of)
                layout.examples += examples
                unknown += missing
                used.append(file.name)
        except UserError as problem:
            if isinstance(problem, WhichColumn) and not optional:
                raise
            problems.append(problem)
    if problems and not used and not optional:
        raise problems[0]
    layout.examples = list({(id(e.entry), e.label, e.outline): e for e in layout.examples}.values())
    if used:
        boxes = " Each box is one example." if any(example.outline for example in layout.examples) else ""
        layout.notes.append(f"The classes come from {used[0] if len(used) == 1 else f'{len(used):,} tables'}.{boxes}")
    if unknown:
        layout.notes.append(f"The labels name photos that are missing, or that share a name: {words.listed(unknown)}.")
    layout.notes += map(str, problems[:3])
    return layout


def _examples(
    sheet: Sheet, index: PhotoIndex, label_of: Callable[[list[str]], str]
) -> tuple[list[Labelled], list[str]]:
    examples, missing, part_column, outline_of = [], [], sheet.column(*PART_HEADINGS), _outlines(sheet)
    for line, row in sheet.rows:
        if not (entry := index.find(row[sheet.file_column], sheet.name)):
            if row != sheet.headings:
                missing.append(row[sheet.file_column])
        elif label := label_of(row):
            given = "" if part_column is None else part_named(row[part_column])
            given = given or part_in(entry.file.name) or part_named(stem(sheet.name))
            examples.append(Labelled(entry, label, given, outline_of(line, row)))
    return examples, missing


def _labels(sheet: Sheet, chosen: str, optional: bool) -> Callable[[list[str]], str] | None:
    """How to read a row's class; None for a table that has none."""
    others = {
        heading or f"column {n + 1}": n
        for n, heading in enumerate(sheet.headings)
        if n != sheet.file_column and squeeze(heading) not in PART_HEADINGS and any(row[n] for _, row in sheet.rows)
    }
    named = [name for name in others if words.same_name(name) == words.same_name(chosen)]
    named = named or [name for name in others if squeeze(name) in LABEL_HEADINGS]
    if len(named) != 1 and (optional or not others):
        return None
    if not named and len(others) > 1 and all(row[n] in ("0", "1") for _, row in sheet.rows for n in others.values()):
        return lambda row: (
            ticked[0] if len(ticked := [name for name, n in others.items() if row[n] == "1"]) == 1 else ""
        )
    if len(named or others) > 1:
        raise WhichColumn(sheet.name, list(others))
    column = others[next(iter(named or others))]
    return lambda row: row[column]


def _outlines(sheet: Sheet) -> Callable[[int, list[str]], Outline | None]:
    for headings in (*CORNER_HEADINGS, *SIZE_HEADINGS):
        columns = [column for heading in headings if (column := sheet.column(heading)) is not None]
        if len(columns) == 4:
            break
    else:
        return lambda line, row: None
    sides = [sheet.column(f"image{side}", f"img{side}", side) for side in ("width", "height")]
    frame_columns = [column for column in sides if column is not None and column not in columns]

    def outline(line: int, row: list[str]) -> Outline | None:
        if not any(row[column] for column in columns):
            return None
        left, top, right, bottom = (_number(sheet, line, row[column]) for column in columns)
        corners = (left, top, left + right, top + bottom) if headings in SIZE_HEADINGS else (left, top, right, bottom)
        frame = [_number(sheet, line, row[column] or "0") for column in frame_columns]
        if max(corners) <= 1.001:
            return Outline(corners, (1, 1))
        return Outline(corners, (frame[0], frame[1]) if len(frame) == 2 and min(frame) >= 2 else None)

    return outline


def _number(sheet: Sheet, line: int, cell: str) -> float:
    # "1,234" is a thousand and more to some, and little more than one to others.
    if re.fullmatch(r"[+-]?\d*[.,]?\d+([eE][+-]?\d\d?)?", cell) and not re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        return float(cell.replace(",", "."))
    raise UserError(f'Line {line} of {sheet.name} has "{cell}" where a plain number such as 1234 or 12.5 belongs.')
