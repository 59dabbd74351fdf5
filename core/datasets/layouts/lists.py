"""Text files with a photo's name on each line, and perhaps its class after it, as FGVC-Aircraft has them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...media.files import File, FileError
from ...media.listing import Entry
from .index import PhotoIndex, is_photo_name, stem
from .parts import PARTS, TRAIN, part_among_words
from .reading import Labelled, Material, Reading, Trust, files_named, row_notes
from .text import text_of

LINE = re.compile(r"(.+?\.(?:jpe?g|png|webp|avif|heic|gif|bmp|tiff?)|[^\s,;]+)(?:[\s,;]+(.*))?", re.IGNORECASE)
NUMBERS = re.compile(r"[-\d.\s,]+")
BOX_AFTER_A_NAME = re.compile(r"^([^\t]*[^\W\d][^\t]*)(\t\d+){4}$")
SAMPLE_LINES = 300


@dataclass(frozen=True)
class _List:
    file: File
    part: str
    subject: str  # its name without the part: "images_variant"
    rows: list[tuple[str, Entry | None, str]]  # the name as written, its photo, and the rest of the line
    fault: str


def by_lists(material: Material) -> Iterator[Reading]:
    """A reading for each subject, from its lists for all parts."""
    lists, by_subject = _lists(material), defaultdict(list)
    for one in lists:
        if _has_classes(one):
            by_subject[one.subject].append(one)
    parts, part_files = _parts(lists)
    for subject, some in by_subject.items():
        labelled: dict[tuple[int, str], Labelled] = {}
        for one in sorted(some, key=_rank):  # trainval yields to val
            for _, entry, rest in one.rows:
                if entry and (label := rest.split()[0] if NUMBERS.fullmatch(rest) else rest):
                    given = one.part or material.index.part_of(entry.file.name) or parts.get(id(entry), "")
                    labelled[id(entry), label] = Labelled(entry, label, given)
        files, examples = [one.file for one in some], sorted(labelled.values(), key=lambda one: one.entry.file.name)
        start = posixpath.commonprefix([file.name for file in files])
        bad = [
            f"{name} has no class in {one.file.name}"
            for one in some
            for name, entry, rest in one.rows
            if entry and not rest
        ]
        yield Reading(
            f"list:{subject}".rstrip(":"),
            f"the lists {start}…" if len(files) > 2 and start else files_named(files),
            Trust.NUMBERS if all(NUMBERS.fullmatch(label) for _, label in labelled) else Trust.LIKELY,
            examples,
            files + [file for file in part_files if file not in files],
            notes=row_notes(bad, [name for one in some for name, entry, _ in one.rows if not entry]),
            fault=next((one.fault for one in some if one.fault), ""),
        )


def listed_parts(material: Material) -> tuple[dict[int, str], list[File]]:
    """The split that lists such as train.txt and test.txt give, by the id of each photo's entry, and those lists."""
    return _parts(_lists(material))


def with_listed_parts(reading: Reading, material: Material) -> Iterator[Reading]:
    """The reading, after the same with the split that lists give, if it has none of its own."""
    if reading.examples and not any(example.given for example in reading.examples):
        parts, lists = listed_parts(material)
        if 2 * len(parts.keys() & reading.labels.keys()) >= len(reading.labels) and {TRAIN} < set(parts.values()):
            examples = [replace(example, given=parts.get(id(example.entry), "")) for example in reading.examples]
            yield replace(reading, key=f"{reading.key}:lists", examples=examples, part_files=lists)
    yield reading


def _parts(lists: list[_List]) -> tuple[dict[int, str], list[File]]:
    """Of several sets of lists, as Pascal VOC has, the one that names most photos."""
    sets = defaultdict(list)
    for one in lists:
        if one.part:
            sets[posixpath.dirname(one.file.name), one.subject].append(one)
    found = [
        ({id(entry): one.part for one in sorted(some, key=_rank) for _, entry, _ in one.rows if entry}, some)
        for _, some in sorted(sets.items())
    ]
    parts, chosen = max(found, key=lambda pair: len(pair[0]), default=({}, []))
    return parts, [one.file for one in chosen]


def _rank(one: _List) -> int:
    return PARTS.index(one.part) if one.part else -1


def _lists(material: Material) -> list[_List]:
    lists = []
    for file in material.files(".txt", ".lst"):
        if not material.index.knows(stem(file.name)):  # or else it is about that one photo
            try:
                lists += _read(file, material.index)
            except FileError as error:
                material.problems[file.name] = f"{file.name}: {error}"
    return lists


def _read(file: File, index: PhotoIndex) -> list[_List]:
    text, fault = text_of(file)
    lines = [line for line in map(str.strip, text.splitlines()) if not line.startswith("#")]
    cells = [
        (found[1], BOX_AFTER_A_NAME.sub(r"\1", found[2] or ""))
        for line in lines
        if len(line) < 1000 and (found := LINE.fullmatch(line))
    ]
    if not any(index.knows(name) for name, _ in cells[:: len(cells) // SAMPLE_LINES + 1]):
        return []
    cells = cells if index.knows(cells[0][0]) or is_photo_name(cells[0][0]) else cells[1:]  # a heading
    part, rest = part_among_words(stem(file.name))
    rows = [(name, index.find(name, file.name), label) for name, label in cells]
    return [_List(file, part, rest if part else stem(file.name), rows, fault)]


def _has_classes(one: _List) -> bool:
    """Not boxes, nor Pascal VOC's marks for present and absent, nor a numbered list of the classes themselves."""
    rests = [rest for _, entry, rest in one.rows if entry and rest]
    if 2 * len(rests) < sum(bool(entry) for _, entry, _ in one.rows) or not rests or "-1" in rests:
        return False
    if NUMBERS.fullmatch(rests[0]) and len(rests[0].replace(",", " ").split()) > 3:
        return False
    is_numbered = all(name.isdecimal() and len(name) < 5 for name, _, _ in one.rows)
    return not (is_numbered and len(set(rests)) == len(rests)) and not is_photo_name(rests[0])
