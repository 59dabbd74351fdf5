"""Photos with boxes, as labelling tools export them: YOLO, Pascal VOC and COCO. Each box is one example."""

import json
import math
import posixpath
from collections.abc import Callable, Iterable, Iterator
from xml.etree import ElementTree

import yaml

from ... import words
from ...errors import UserError
from ...media.files import File, FileError
from ...media.listing import Listing, printable
from .layout import Labelled, Layout, Outline, PhotoIndex, part_in, part_named, stem

DAMAGE = (
    FileError,
    ValueError,
    OverflowError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    ElementTree.ParseError,
)
NAME_LISTS = ("classes.txt", "obj.names", "labels.txt", "_darknet.labels")


def yolo(listing: Listing, index: PhotoIndex) -> Layout:
    """A text file for each photo. A line is a class number, then a centre and size or the corners of a polygon."""
    files = [file for file in _files(listing, ".txt") if index.knows(stem(file.name))]
    names = _yolo_names(listing) if files else {}

    def read(file: File) -> Iterator[Labelled]:
        entry = index.find(stem(file.name), file.name)
        for number, *cells in filter(None, map(str.split, file.read().decode("utf-8-sig").splitlines())):
            values, key = [_finite(cell) for cell in cells], str(int(number))
            if len(values) in (4, 5):  # a fifth is a detector's confidence
                x, y, width, height = values[:4]
                corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
            else:
                corners = (min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2]))
            if entry:
                yield Labelled(entry, names.get(key, key), part_in(entry.file.name), Outline(corners, (1, 1)))

    layout = _gather("YOLO", files, read)
    layout.is_certain = bool(names)
    return layout


def voc(listing: Listing, index: PhotoIndex) -> Layout:
    def read(file: File) -> Iterator[Labelled]:
        root = ElementTree.fromstring(file.read())
        # The name inside is often that of the photo before it was renamed.
        entry = index.find(stem(file.name), file.name) or index.find(root.findtext("filename", ""), file.name)
        frame = _frame(root.findtext("size/width"), root.findtext("size/height"))
        for thing in root.findall("object") if entry else ():
            left, top, right, bottom = (
                _finite(thing.findtext(f"bndbox/{e}")) for e in ("xmin", "ymin", "xmax", "ymax")
            )
            if entry and (name := thing.findtext("name", "").strip()):
                yield Labelled(entry, name, part_in(entry.file.name), Outline((left, top, right, bottom), frame))

    return _gather("Pascal VOC", _files(listing, ".xml"), read)


def coco(listing: Listing, index: PhotoIndex) -> Layout:
    def read(file: File) -> Iterator[Labelled]:
        content = json.loads(file.read())
        if not isinstance(content, dict) or not {"images", "annotations", "categories"} <= content.keys():
            return
        names = {category["id"]: printable(str(category["name"])) for category in content["categories"]}
        images = {image["id"]: (image, index.find(image["file_name"], file.name)) for image in content["images"]}
        for thing in content["annotations"]:
            image, entry = images[thing["image_id"]]
            if entry and thing.get("bbox") and not thing.get("iscrowd"):
                x, y, width, height = map(_finite, thing["bbox"])
                outline = Outline((x, y, x + width, y + height), _frame(image.get("width"), image.get("height")))
                given = part_in(entry.file.name) or part_named(stem(file.name).rpartition("_")[2])
                yield Labelled(entry, names[thing["category_id"]], given, outline)

    return _gather("COCO", _files(listing, ".json"), read)


def _gather(kind: str, files: Iterable[File], read: Callable[[File], Iterator[Labelled]]) -> Layout:
    layout, damaged = Layout([], notes=[f"These are {kind} labels: each box is one example."]), []
    for file in files:
        try:
            layout.examples += list(read(file))
        except DAMAGE:
            damaged.append(file.name)
    if damaged:
        layout.notes.append(f"The labels in {words.listed(damaged)} could not be read, and are left out.")
    return layout


def _files(listing: Listing, *suffixes: str) -> list[File]:
    return [entry.file for entry in listing.others if entry.file.suffix in suffixes]


def _yolo_names(listing: Listing) -> dict[str, str]:
    """Class names by number. Without a list of them, the numbers serve."""
    for file in (entry.file for entry in listing.others):
        names = None
        try:
            if file.suffix in (".yaml", ".yml"):
                # BaseLoader reads everything as text, so that a class called "no" or "1.10" keeps its name.
                content = yaml.load(file.read(), yaml.BaseLoader)
                names = content.get("names") if isinstance(content, dict) else None
            elif posixpath.basename(file.name) in NAME_LISTS:
                names = file.read().decode("utf-8-sig").splitlines()
        except (yaml.YAMLError, *DAMAGE) as error:
            raise UserError(f"The class names in {file.name} cannot be read. Export the dataset again.") from error
        if isinstance(names, dict | list):
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            return {
                str(number): printable(name.strip()) for number, name in pairs if isinstance(name, str) and name.strip()
            }
    return {}


def _frame(width: str | float | None, height: str | float | None) -> tuple[float, float] | None:
    across, down = _finite(width or 0), _finite(height or 0)
    return (across, down) if across > 0 and down > 0 else None


def _finite(written: str | float | None) -> float:
    if written is None or not math.isfinite(number := float(written)):
        raise ValueError(written)
    return number
