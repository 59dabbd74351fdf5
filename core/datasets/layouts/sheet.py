"""A CSV, xlsx or JSON file as rows of text, cut down to the part that is about photos."""

import csv
import io
import json
import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain

from ...errors import UserError
from ...media.files import MAX_BYTES, File, FileError
from .index import PhotoIndex, is_photo_name
from .text import text_of

SEPARATORS = ",;\t|"
SAMPLE_ROWS = 300
MAX_ROWS, MAX_CELLS = 2_000_000, 50_000_000
FILE_HEADINGS = frozenset("file filename filepath path image imagename imageid imagepath photo picture id".split())
Rows = list[list[str]]
_cell_limit = threading.Lock()


class TooLarge(UserError):
    def __init__(self, file: File) -> None:
        super().__init__(f"{file.name} has too many rows or columns. Keep only the file names and labels in it.")


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]  # "" where there is none
    rows: list[tuple[int, list[str]]]  # each with its line number; all as long as `headings`
    file_column: int
    fault: str  # if it is not in UTF-8

    def column(self, *spellings: str) -> int | None:
        """The first of these that heads a column, whatever its case, spaces and punctuation."""
        squeezed = [squeeze(heading) for heading in self.headings]
        return next((squeezed.index(spelling) for spelling in spellings if spelling in squeezed), None)


def squeeze(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def read_sheet(file: File, index: PhotoIndex) -> Sheet | None:
    """None if it is not about photos. Which cells name photos also settles the separator and the title rows."""
    best: tuple[int, Rows, int] = (0, [], 0)
    tables, fault, stranger = *_tables(file), ""
    for rows in tables:
        cells = [(n, cell) for row in _sample(rows) if len(row) > 1 for n, cell in enumerate(row) if len(cell) < 1000]
        hits = Counter(n for n, cell in cells if index.knows(cell))
        headed = {n for row in rows[:10] for n, cell in enumerate(row) if squeeze(cell[:100]) in FILE_HEADINGS}
        # Photos named 1, 2, 3 also match a column of row numbers or numbered classes. So a column of file names rules
        # out the others, and among those, variety and a heading decide.
        names = Counter(n for n, cell in cells if is_photo_name(cell))
        of_names = {n for n, count in names.items() if 2 * count >= max(hits.values(), default=0)}
        stranger = stranger or next((cell for _, cell in cells if is_photo_name(cell)), "")
        for column, count in hits.items():
            if (
                column in of_names
                or not of_names
                or not all(cell.isdecimal() for n, cell in cells if n == column and index.knows(cell))
            ):
                variety = len({cell for n, cell in cells if n == column})
                score = (count + variety) * (3 if column in headed else 1) * (4 if column in of_names else 1)
                best = max(best, (score, rows, column), key=lambda reading: reading[0])
    score, rows, column = best
    if not score and stranger:
        raise UserError(fault or f"{file.name} names photos that are not here, such as {stranger}.")
    if not score:
        return None
    first = next(n for n, row in enumerate(rows) if len(row) > column and index.knows(row[column]))
    above = [n for n in range(first) if len(rows[n]) > column and sum(map(bool, rows[n])) > 1]
    above = [n for n in above if not is_photo_name(rows[n][column])]  # those are rows of photos that are missing
    named = [n for n in above if squeeze(rows[n][column]) in FILE_HEADINGS]
    heading = named[-1] if named else above[0] if above else None
    width = max(len(row) for row in rows[first if heading is None else heading :])
    start = first if heading is None else heading + 1
    filled = [n for n in range(start, len(rows)) if len(rows[n]) > column and rows[n][column]]
    if width * len(filled) > MAX_CELLS:
        raise TooLarge(file)

    def padded(row: list[str]) -> list[str]:
        return row + [""] * (width - len(row))

    body = [(n + 1, padded(rows[n])) for n in filled]
    return Sheet(file.name, padded([] if heading is None else rows[heading]), body, column, fault)


def _sample(rows: Rows) -> Rows:
    """From all along it, since the photos at hand may be any few of those that it names."""
    return rows[:SAMPLE_ROWS] + rows[SAMPLE_ROWS :: len(rows) // (10 * SAMPLE_ROWS) + 1]


def _tables(file: File) -> tuple[Iterator[Rows], str]:
    """Each sheet of a workbook, or the text under each separator that occurs in it; and any fault of its encoding."""
    if file.suffix == ".xlsx":
        return _worksheets(file), ""
    try:
        text, fault = text_of(file)
    except FileError as error:
        raise UserError(f"{file.name}: {error}") from error
    if file.suffix in (".json", ".jsonl"):
        return _records(file, text), fault
    return (_parsed(file, text, separator) for separator in SEPARATORS if separator in text), fault


def _records(file: File, text: str) -> Iterator[Rows]:
    """JSON as a table: a list of records, or a record on each line."""
    with suppress(ValueError, AttributeError, RecursionError):
        records = (
            json.loads(text)
            if file.suffix == ".json"
            else [json.loads(line) for line in text.split("\n") if line.strip()]
        )
        keys = list(dict.fromkeys(key for record in records for key, _ in record.items()))
        cells = ([record.get(key) for key in keys] for record in records)
        yield _rows(file, chain([keys], (map(_cell, row) for row in cells)))


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _parsed(file: File, text: str, separator: str) -> Rows:
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    with _cell_limit:  # which is a setting of the whole program
        usual = csv.field_size_limit(MAX_BYTES)
        try:
            return _rows(file, read(io.StringIO(text, ""), strict=True))
        except csv.Error:  # a stray quotation mark would swallow the rows after it
            return _rows(file, (next(read([line]), []) for line in text.splitlines()))
        finally:
            csv.field_size_limit(usual)


def _worksheets(file: File) -> Iterator[Rows]:
    """Row by row, because one stray cell in a far corner would make a whole grid take all the memory."""
    import openpyxl
    from openpyxl.cell.cell import ERROR_CODES

    def text(cell: object) -> str:
        whole = isinstance(cell, float) and cell.is_integer()
        return "" if cell is None or cell in ERROR_CODES else f"{cell:.0f}" if whole else str(cell)

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and the like, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                yield _rows(file, (map(text, row) for row in sheet.iter_rows(values_only=True)))
    except TooLarge:
        raise
    except Exception as error:  # each kind of damage has its own
        raise UserError(f"{file.name} cannot be opened as a workbook. Save it again, or as CSV UTF-8.") from error


def _rows(file: File, lines: Iterable[Iterable[str]]) -> Rows:
    rows, cells = [], 0
    for line in lines:
        rows.append([cell.strip() for cell in line])
        if (cells := cells + len(rows[-1])) > MAX_CELLS or len(rows) > MAX_ROWS:
            raise TooLarge(file)
    return rows
