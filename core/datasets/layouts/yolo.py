"""YOLO: a text file for each photo. A line is a class number, then a centre and size or the corners of a polygon."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from ...media.files import EMPTY, File, FileError
from ...media.listing import printable
from .annotations import DAMAGE, Gathered, finite, gather
from .index import stem
from .reading import Labelled, Material, Outline, Reading
from .text import text_of

NAME_LISTS = re.compile(r"_?(classes|labels|(class|label)?[ _-]?(names|list)|label_?map)\.txt|.*\.(labels|names)")
A_ROW = re.compile(r"^\s*\d[\d.]*[ \t]+[-\d.]", re.MULTILINE)


@dataclass(frozen=True)
class _Names:
    file: File
    by_number: dict[str, str]
    has_points: bool = False  # a pose's points follow each box
    fault: str = ""


def by_yolo(material: Material) -> Iterator[Reading]:
    files = [file for file in material.files(".txt") if material.index.knows(stem(file.name))]
    lists = [names for file in material.others if files and (names := _names(file))]
    used: dict[str, _Names | None] = {}  # by the folder of the label files

    def read(file: File, gathered: Gathered) -> bool:
        try:
            text = text_of(file)[0].lstrip("\ufffd")  # digits are the same in every encoding
        except FileError as error:
            if str(error) != EMPTY:
                raise
            text = ""
        if text.strip() and not A_ROW.search(text):
            return False
        if not (entry := material.index.find(stem(file.name), file.name)):
            gathered.missing.append(stem(file.name))
            return True
        gathered.backgrounds += not text.strip()
        if (folder := posixpath.dirname(file.name)) not in used:
            used[folder] = _nearest(folder, lists)
        names = used[folder]
        for line, cells in enumerate(map(str.split, text.splitlines()), 1):
            if cells:
                with gathered.label(f"line {line} of {file.name}"):
                    number, *values = map(finite, cells)
                    key = str(int(number)) if number.is_integer() and number >= 0 else None
                    label = names.by_number[key or ""] if names and names.by_number else str(int(key or ""))
                    outline = Outline(_corners(values, bool(names and names.has_points)), (1, 1))
                    gathered.examples.append(Labelled(entry, label, material.index.part_of(entry.file.name), outline))
        return True

    gathered = gather(material, files, read)
    chosen = {names.file.name: names for names in used.values() if names}
    gathered.files += [names.file for names in chosen.values()]
    for reading in gathered.reading("yolo", "YOLO"):
        reading.fault = next((names.fault for names in chosen.values() if names.fault), "")
        if lists and (unclear := [folder for folder, names in used.items() if not names]):
            reading.fault = f"It is not clear which list names the classes in {unclear[0]}/. Put its classes.txt there."
        yield reading


def _corners(values: list[float], has_points: bool) -> tuple[float, float, float, float]:
    """A fifth value is a detector's confidence. Points of a pose are told from a polygon by their visibility."""
    is_pose = has_points or (len(values) % 3 == 1 and set(values[6::3]) <= {0, 1, 2})
    if len(values) in (4, 5) or is_pose:
        x, y, width, height = values[:4]
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2
    if len(values) < 6 or len(values) % 2:
        raise ValueError(values)
    return min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])


def _nearest(folder: str, lists: list[_Names]) -> _Names | None:
    """The list whose place agrees best with the labels' own, unless one as near says otherwise."""

    def nearness(names: _Names) -> tuple[int, bool]:
        theirs = names.file.name.split("/")[:-1]
        shared = len(posixpath.commonprefix([theirs, folder.split("/")]))
        return shared, shared == len(theirs)

    best = max(map(nearness, lists), default=None)
    nearest = sorted((names for names in lists if nearness(names) == best), key=lambda names: not names.has_points)
    return nearest[0] if nearest and all(names.by_number == nearest[0].by_number for names in nearest) else None


def _names(file: File) -> _Names | None:
    is_yaml = file.suffix in (".yaml", ".yml")
    if not is_yaml and not NAME_LISTS.fullmatch(posixpath.basename(file.name).lower()):
        return None
    try:
        text, fault = text_of(file)
        if is_yaml and "names" not in text:
            return None
        # BaseLoader reads everything as text, so that a class called "no" or "1.10" keeps its name.
        content = yaml.load(text, yaml.BaseLoader) if is_yaml else {"names": text.splitlines()}
        if not isinstance(content, dict) or not isinstance(names := content.get("names"), dict | list):
            return None
        pairs = names.items() if isinstance(names, dict) else enumerate(names)
        by_number = {str(number): printable(name.strip()) for number, name in pairs if name.strip()}
        return _Names(file, by_number, "kpt_shape" in content, fault)
    except (yaml.YAMLError, FileError, *DAMAGE):
        return _Names(file, {}, fault=f"The class names in {file.name} cannot be read. Export the dataset again.")
