"""A CSV or xlsx file as rows of text, cut down to the part that is about photos."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...errors import UserError
from ...media.files import File, FileError
from .layout import PhotoIndex

SEPARATORS = ",;\t|"
SAMPLE_ROWS = 300
MAX_ROWS, MAX_CELLS = 2_000_000, 50_000_000
FILE_HEADINGS = frozenset("file filename filepath path image imagename imageid imagepath photo picture id".split())
Rows = list[list[str]]


class TooLarge(UserError):
    def __init__(self, file: File) -> None:
        super().__init__(f"{file.name} has too many rows or columns. Keep only the file names and labels in it.")


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]  # "" where there is none
    rows: list[tuple[int, list[str]]]  # each with its line number; all as long as `headings`
    file_column: int

    def column(self, *spellings: str) -> int | None:
        """The first of these that heads a column, whatever its case, spaces and punctuation."""
        squeezed = [squeeze(heading) for heading in self.headings]
        return next((squeezed.index(spelling) for spelling in spellings if spelling in squeezed), None)


def squeeze(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.lower()))


def read_sheet(file: File, index: PhotoIndex) -> Sheet | None:
    """None if it names none of the photos. Which cells name photos also settles the separator and the title rows."""
    best: tuple[int, Rows, int] = (0, [], 0)
    for rows in _readings(file):
        hits = Counter(
            n for row in rows[:SAMPLE_ROWS] if len(row) > 1 for n, cell in enumerate(row) if index.knows(cell)
        )
        headed = {n for row in rows[:10] for n, cell in enumerate(row) if squeeze(cell) in FILE_HEADINGS}
        # Photos named 1, 2, 3 also match a column of row numbers or numbered classes: variety and a heading decide.
        for column, count in hits.items():
            variety = len({row[column] for row in rows[:SAMPLE_ROWS] if len(row) > column})
            score = (count + variety) * (3 if column in headed else 1)
            best = max(best, (score, rows, column), key=lambda reading: reading[0])
    score, rows, column = best
    if not score:
        return None
    first = next(n for n, row in enumerate(rows) if len(row) > column and index.knows(row[column]))
    above = [n for n in range(first) if len(rows[n]) > column and sum(map(bool, rows[n])) > 1]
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
    return Sheet(file.name, padded([] if heading is None else rows[heading]), body, column)


def _readings(file: File) -> Iterator[Rows]:
    """Each sheet of a workbook, or the text under each separator that occurs in it."""
    if file.suffix == ".xlsx":
        yield from _worksheets(file)
        return
    try:
        text = file.read().decode("utf-8-sig")
        for separator in filter(text.__contains__, SEPARATORS):
            yield _rows(file, csv.reader(io.StringIO(text, ""), delimiter=separator, skipinitialspace=True))
    except FileError as error:
        raise UserError(f"{file.name}: {error}") from error
    except (UnicodeError, csv.Error) as error:
        raise UserError(f'{file.name} is not a table in UTF-8. Save it again as "CSV UTF-8", or as xlsx.') from error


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
