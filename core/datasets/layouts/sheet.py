"""A CSV or xlsx file as rows of text, cut down to the part that is about photos."""

import csv
import io
from collections import Counter
from dataclasses import dataclass

from core.datasets.layouts.layout import PhotoIndex
from core.errors import UserError
from core.files import File, FileError

SEPARATORS = ",;\t|"
SAMPLE_ROWS = 300
FILE_HEADINGS = frozenset("file filename filepath path image imagename imageid imagepath photo picture id".split())
Rows = list[list[str]]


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
    padded = [row + [""] * (width - len(row)) for row in rows]
    start = first if heading is None else heading + 1
    body = [(n + 1, padded[n]) for n in range(start, len(rows)) if padded[n][column]]
    return Sheet(file.name, [""] * width if heading is None else padded[heading], body, column)


def _readings(file: File) -> list[Rows]:
    """Each sheet of a workbook, or the text under each separator that occurs in it."""
    if file.suffix == ".xlsx":
        import pandas as pd

        try:
            book = pd.read_excel(io.BytesIO(file.read()), None, header=None, dtype=str, keep_default_na=False)
        except Exception as error:  # each kind of damage has its own
            raise UserError(f"{file.name} cannot be opened as a workbook. Save it again, or as CSV UTF-8.") from error
        return [[[cell.strip() for cell in row] for row in sheet.to_numpy().tolist()] for sheet in book.values()]
    try:
        text = file.read().decode("utf-8-sig")
        return [
            [
                [cell.strip() for cell in row]
                for row in csv.reader(io.StringIO(text, ""), delimiter=s, skipinitialspace=True)
            ]
            for s in SEPARATORS
            if s in text
        ]
    except FileError as error:
        raise UserError(f"{file.name}: {error}") from error
    except (UnicodeError, csv.Error) as error:
        raise UserError(f'{file.name} is not a table in UTF-8. Save it again as "CSV UTF-8", or as xlsx.') from error
