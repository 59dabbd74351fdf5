"""Labels, and perhaps boxes, from tables: one for all the photos, one for each part of a split, or one per photo."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from ... import words
from ...errors import UserError
from ...media.files import File
from .index import PhotoIndex, stem
from .parts import part_among_words, part_in, part_named
from .reading import Labelled, Material, Outline, Reading, Trust, files_named, row_notes
from .sheet import Sheet, read_sheet, squeeze

SUFFIXES = (".csv", ".tsv", ".xlsx")
LABEL_HEADINGS = frozenset("label labels class classes classname category type species breed tag target choice".split())
PART_HEADINGS = ("split", "set", "subset", "dataset", "partition")
CORNER_HEADINGS = (("xmin", "ymin", "xmax", "ymax"), ("x1", "y1", "x2", "y2"), ("left", "top", "right", "bottom"))
SIZE_HEADINGS = (("x", "y", "width", "height"), ("x", "y", "w", "h"), ("bboxx", "bboxy", "bboxwidth", "bboxheight"))
MEASURES = {heading for headings in (*CORNER_HEADINGS, *SIZE_HEADINGS) for heading in headings}
MOST_COLUMNS = 12  # that are offered
KEY = "table"
LONGEST_SIDE = 66_000  # pixels, which is all that a JPEG can have


@dataclass(frozen=True)
class _Column:
    heading: str  # "" for a column of ticks for each class
    trust: Trust
    label_of: Callable[[list[str]], str]


class _BadRow(Exception):
    pass


def column_key(heading: str) -> str:
    return f"{KEY}:{words.same_name(heading)}"


def by_tables(material: Material) -> Iterator[Reading]:
    """A reading for each column that could hold the classes."""
    by_key, headings = defaultdict(list), dict[str, int]()
    for file in material.files(*SUFFIXES):
        if "submission" in file.name.lower():  # a Kaggle competition's made-up answers
            continue
        try:
            if sheet := read_sheet(file, material.index):
                headings |= (others := _other_columns(sheet))
                for key, column in (columns := _columns(sheet, others, material.wanted)).items():
                    by_key[key].append((file, sheet, column))
                if not columns:
                    material.problems[file.name] = f"{file.name} names the photos, but has no column of classes."
        except UserError as problem:
            material.problems[file.name] = str(problem)
    material.headings = list(headings)
    for key, tables in by_key.items():
        yield (reading := _reading(key, tables, material.index))
        if not reading.examples and reading.notes:
            name = tables[0][0].name
            material.problems[name] = f"{name} has no label that can be used. {reading.notes[0]}"


def _reading(key: str, tables: list[tuple[File, Sheet, _Column]], index: PhotoIndex) -> Reading:
    examples, bad, missing = {}, [], []
    for _, sheet, column in tables:
        part_column, outline_of = sheet.column(*PART_HEADINGS), _outlines(sheet)
        part = part_among_words(stem(sheet.name))[0]
        for line, row in sheet.rows:
            if not (entry := index.find(row[sheet.file_column], sheet.name)):
                missing += [row[sheet.file_column]] * (row != sheet.headings)
                continue
            try:
                label, outline = column.label_of(row), outline_of(row)
            except _BadRow as wrong:
                bad.append(f"line {line} of {sheet.name} {wrong}")
                continue
            given = "" if part_column is None else part_named(row[part_column])
            examples[id(entry), label, outline] = Labelled(
                entry, label, given or part_in(entry.file.name) or part, outline
            )
    files, column = [file for file, _, _ in tables], tables[0][2]
    origin = f"the column “{column.heading}” of " if column.heading else "the ticked columns of "
    return Reading(
        key,
        origin + files_named(files),
        max(column.trust for _, _, column in tables),
        list(examples.values()),
        files,
        notes=row_notes(bad, missing),
        fault=next((sheet.fault for _, sheet, _ in tables if sheet.fault), ""),
    )


def _other_columns(sheet: Sheet) -> dict[str, int]:
    return {
        heading or f"column {n + 1}": n
        for n, heading in enumerate(sheet.headings)
        if n != sheet.file_column and squeeze(heading) not in PART_HEADINGS and any(row[n] for _, row in sheet.rows)
    }


def _columns(sheet: Sheet, others: dict[str, int], wanted: str) -> dict[str, _Column]:
    """By the key of their reading. Where one is clearly meant, that key is the same whatever its heading."""

    def column(heading: str, trust: Trust) -> _Column:
        return _Column(heading, trust, itemgetter(others[heading]))

    def could_be_classes(heading: str) -> bool:
        values = [row[others[heading]] for _, row in sheet.rows]
        return 1 < len(set(values)) <= max(4, 0.8 * len(values)) and max(map(len, values)) <= 2 * words.MAX_NAME

    rest = [heading for heading in others if squeeze(heading) not in MEASURES]
    named = [heading for heading in rest if squeeze(heading) in LABEL_HEADINGS]
    columns = {
        column_key(heading): column(heading, Trust.DOUBTFUL) for heading in others if column_key(heading) == wanted
    }
    if len(named) == 1 or len(rest) == 1:
        columns[KEY] = column((named or rest)[0], Trust.LABELS if named else Trust.LIKELY)
        rest.remove(columns[KEY].heading)
    elif rest and not named and all(row[others[heading]] in ("0", "1") for _, row in sheet.rows for heading in rest):
        return columns | {KEY: _Column("", Trust.LIKELY, partial(_ticked, {name: others[name] for name in rest}))}
    offered = [*named, *filter(could_be_classes, rest)] if KEY not in columns else list(filter(could_be_classes, rest))
    trust = Trust.OFFERED if KEY in columns else Trust.DOUBTFUL
    return {column_key(heading): column(heading, trust) for heading in offered[:MOST_COLUMNS]} | columns


def _ticked(columns: dict[str, int], row: list[str]) -> str:
    if len(ticked := [name for name, n in columns.items() if row[n] == "1"]) > 1:
        raise _BadRow(f"has several classes ({words.listed(ticked)})")
    return "".join(ticked)


def _outlines(sheet: Sheet) -> Callable[[list[str]], Outline | None]:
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
    raise _BadRow(f'has "{cell}" where a plain number such as 1234 or 12.5 belongs')
