"""Labels, and perhaps boxes, from tables: one for all the photos, one for each part of a split, or one per photo."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from ... import words
from ...errors import UserError
from ...media.files import File, FileError
from .cells import FLAG_HEADINGS, MEASURES, PART_HEADINGS, BadRow, marks, outlines, parts
from .index import PhotoIndex, stem
from .parts import TEST, TRAIN, VALIDATION, part_among_words
from .reading import Labelled, Material, Reading, Trust, files_named, row_notes
from .sheet import Sheet, read_sheet, squeeze

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
LABEL_HEADINGS = frozenset("label labels class classes classname category type species breed tag target choice".split())
VAGUE_HEADINGS = ("type", "tag")  # which class folders may well outrank
MADE_UP = re.compile(r"submission|sample.?solution", re.IGNORECASE)  # a Kaggle competition's examples of answers
MOST_COLUMNS = 12  # that are offered
KEY = "table"


@dataclass(frozen=True)
class _Column:
    heading: str  # "" for a column of ticks for each class
    trust: Trust
    label_of: Callable[[list[str]], str]


def column_key(heading: str) -> str:
    return f"{KEY}:{words.same_name(heading)}"


def by_tables(material: Material) -> Iterator[Reading]:
    """A reading for each column that could hold the classes."""
    by_key, headings = defaultdict(list), dict[str, int]()
    for file in material.files(*SUFFIXES):
        if MADE_UP.search(file.name) or (file.suffix == ".json" and not _is_a_list(file)):
            continue
        try:
            if (sheet := read_sheet(file, material.index)) and not _numbers_the_classes(sheet):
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
    examples, bad, missing = dict[object, Labelled](), [], []
    for _, sheet, column in tables:
        part_of, outline_of, part = parts(sheet), outlines(sheet), part_among_words(stem(sheet.name))[0]
        for line, row in sheet.rows:
            if not (entry := index.find(row[sheet.file_column], sheet.name)):
                missing += [row[sheet.file_column]] * (row != sheet.headings)
                continue
            given = part_of(row) or (part if part in (VALIDATION, TEST) else index.part_of(entry.file.name) or part)
            try:
                for label, outline in marks(column.label_of(row), outline_of(row)):
                    earlier = examples.get((id(entry), label, outline))
                    if not earlier or earlier.given in ("", TRAIN):  # train.csv may list the other parts' photos too
                        examples[id(entry), label, outline] = Labelled(entry, label, given, outline)
            except BadRow as wrong:
                bad.append(f"line {line} of {sheet.name} {wrong}")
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
        if n != sheet.file_column
        and squeeze(heading) not in (*PART_HEADINGS, *FLAG_HEADINGS)
        and any(row[n] for _, row in sheet.rows)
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
        heading = (named or rest)[0]
        trust = Trust.FOLDERS if squeeze(heading) in VAGUE_HEADINGS else Trust.LABELS if named else Trust.LIKELY
        columns[KEY] = column(heading, trust)
        rest.remove(columns[KEY].heading)
    elif rest and not named and all(row[others[heading]] in ("0", "1") for _, row in sheet.rows for heading in rest):
        return columns | {KEY: _Column("", Trust.LIKELY, partial(_ticked, {name: others[name] for name in rest}))}
    offered = [*named, *filter(could_be_classes, rest)] if KEY not in columns else list(filter(could_be_classes, rest))
    trust = Trust.OFFERED if KEY in columns else Trust.DOUBTFUL
    return {column_key(heading): column(heading, trust) for heading in offered[:MOST_COLUMNS]} | columns


def _is_a_list(file: File) -> bool:
    with suppress(FileError), file.open() as stream:
        return stream.read(100).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"[")
    return False


def _numbers_the_classes(sheet: Sheet) -> bool:
    """A table of 0, F16; 1, F22, whose numbers happen to be the names of photos too."""
    is_numbered = len(sheet.headings) == 2 and all(row[sheet.file_column].isdecimal() for _, row in sheet.rows)
    return is_numbered and len({row[1 - sheet.file_column] for _, row in sheet.rows}) == len(sheet.rows) > 1


def _ticked(columns: dict[str, int], row: list[str]) -> str:
    if len(ticked := [name for name, n in columns.items() if row[n] == "1"]) > 1:
        raise BadRow(f"has several classes ({words.listed(ticked)})")
    return "".join(ticked)
