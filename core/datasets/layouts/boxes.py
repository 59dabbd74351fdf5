"""Pascal VOC, CVAT and COCO. Each box is one example, and so is a photo with a tag."""

import json
from collections.abc import Iterator
from xml.etree import ElementTree

from ...media.files import File
from ...media.listing import printable
from .annotations import Gathered, finite, frame, gather
from .index import stem
from .parts import part_among_words, part_named
from .reading import Labelled, Material, Outline, Reading


def by_xml(material: Material) -> Iterator[Reading]:
    index, from_cvat = material.index, []

    def read(file: File, gathered: Gathered) -> bool:
        root = ElementTree.fromstring(file.read())
        if root.tag == "annotations" and root.find("image") is not None:
            from_cvat.append(file)
            return _cvat(root, file, material, gathered)
        # The name inside is often that of the photo before it was renamed.
        entry = index.find(stem(file.name), file.name) or index.find(root.findtext("filename", ""), file.name)
        things = root.findall("object")
        if not entry:
            gathered.missing += [stem(file.name)] * bool(things)
            return bool(things)
        for number, thing in enumerate(things, 1):
            with gathered.label(f"box {number} in {file.name}"):
                left, top, right, bottom = (
                    finite(thing.findtext(f"bndbox/{e}")) for e in ("xmin", "ymin", "xmax", "ymax")
                )
                size = frame(root.findtext("size/width"), root.findtext("size/height"))
                outline = Outline((left, top, right, bottom), size)
                gathered.examples.append(
                    Labelled(entry, _name(thing.findtext("name")), material.index.part_of(entry.file.name), outline)
                )
        gathered.backgrounds += not things and root.tag == "annotation"
        return bool(things) or root.tag == "annotation"

    gathered = gather(material, material.files(".xml"), read)
    yield from gathered.reading("cvat", "CVAT") if from_cvat else gathered.reading("voc", "Pascal VOC")


def by_coco(material: Material) -> Iterator[Reading]:
    def read(file: File, gathered: Gathered) -> bool:
        if b'"annotations"' not in (text := file.read()).replace(b"\0", b""):
            return False
        content = json.loads(text)
        if not isinstance(content, dict) or not {"images", "annotations", "categories"} <= content.keys():
            return False
        names, images = {}, {}
        for number, category in enumerate(content["categories"], 1):
            with gathered.label(f"category {number} in {file.name}"):
                names[category["id"]] = _name(category["name"])
        for number, image in enumerate(content["images"], 1):
            with gathered.label(f"image {number} in {file.name}"):
                images[image["id"]] = image, material.index.find(image["file_name"], file.name)
                gathered.missing += [printable(image["file_name"])] * (not images[image["id"]][1])
        for number, thing in enumerate(content["annotations"], 1):
            with gathered.label(f"annotation {number} in {file.name}"):
                image, entry = images[thing["image_id"]]
                if entry and not thing.get("iscrowd"):
                    x, y, width, height = map(finite, thing["bbox"])
                    outline = Outline((x, y, x + width, y + height), frame(image.get("width"), image.get("height")))
                    given = material.index.part_of(entry.file.name) or part_among_words(stem(file.name))[0]
                    gathered.examples.append(Labelled(entry, names[thing["category_id"]], given, outline))
        return True

    yield from gather(material, material.files(".json"), read).reading("coco", "COCO")


def _cvat(root: ElementTree.Element, file: File, material: Material, gathered: Gathered) -> bool:
    """A photo's boxes if it has any, or else its tags."""
    for image in root.findall("image"):
        if not (entry := material.index.find(image.get("name", ""), file.name)):
            gathered.missing.append(image.get("name", ""))
            continue
        given = part_named(image.get("subset", "")) or material.index.part_of(entry.file.name)
        for mark in image.findall("box") or image.findall("tag") or list(image):
            with gathered.label(f"a {mark.tag} of {entry.file.name} in {file.name}"):
                outline = None
                if mark.tag != "tag":
                    left, top, right, bottom = (finite(mark.get(edge)) for edge in ("xtl", "ytl", "xbr", "ybr"))
                    outline = Outline((left, top, right, bottom), frame(image.get("width"), image.get("height")))
                gathered.examples.append(Labelled(entry, _name(mark.get("label")), given, outline))
    return True


def _name(written: str | int | None) -> str:
    if not isinstance(written, str | int) or not (name := printable(str(written)).strip()):
        raise ValueError(written)
    return name
