"""Classes in the photos' own names, as in cat.12.jpg, or in a Teachable Machine project."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ... import words
from ..reasons import Reason
from .index import stem
from .lists import listed_parts
from .parts import TRAIN, part_named
from .reading import Labelled, Material, Reading, Trust

TEACHABLE = re.compile(r"(.+)-!-\d+")
NUMBERED = [
    re.compile(r"(?P<label>.*?[^\W_])[ ._-]+\(?(?P<number>\d{1,12})\)?"),
    re.compile(r"(?P<label>[^\W\d_]{3,}|[^\W\x00-\u2e7f]{1,2})(?P<number>\d{1,12})"),
    re.compile(r"(?P<number>\d{1,12})[ ._-]+(?P<label>[^\W\d_].*)"),
]
NOT_CLASSES = re.compile(  # what cameras, phones and browsers call a photo
    r"[\W_]*(i?mg|imag|images?|dsc\w?|dcim|pxl|pano|mvimg|dji|gopr|sam|win|fb|received|signal|photos?|fotos?|pics?"
    r"|pictures?|bild|frames?|screenshot|screen shot|whatsapp|untitled|unnamed|downloads?|file|scan|camera|copy|sample"
    r"|oip|téléchargement|descarga|herunterladen|imagen|imagem|immagine|capture|snapchat|inshot|instagram|telegram)"
    r"([\W\d_].*)?|[\W\d_]*|[0-9a-f-]{12,}"
)
MAY_BE_CLASSES = re.compile(r"train|camera|scan|file|frames?|signal|sam|\d{3}")  # beside others, if numbered like them
CAMERA_NAME = re.compile(r"[A-Z0-9_]{4}\d{4}")  # cameras let their owners choose the first four
FEWEST = 3  # photos in a class


def by_names(material: Material) -> Iterator[Reading]:
    stems = [(entry, stem(entry.file.name)) for entry in material.photos]
    if project := [Labelled(entry, found[1]) for entry, name in stems if (found := TEACHABLE.fullmatch(name))]:
        manifest = [file for file in material.others if file.name.rpartition("/")[2] == "manifest.json"]
        yield Reading("names", "a Teachable Machine project", Trust.LABELS, project, manifest, Reason.NOT_IN_NAME)
        return
    by_label = defaultdict(list)
    for entry, name in stems:
        if found := next(filter(None, (pattern.fullmatch(name) for pattern in NUMBERED)), None):
            by_label[found["label"]].append((entry, int(found["number"]), name))
    classes = {
        label: some
        for label, some in by_label.items()
        if len(some) >= FEWEST and not part_named(label) and not NOT_CLASSES.fullmatch(words.same_name(label))
    }
    if classes and not any(part_named(label) not in ("", TRAIN) for label in by_label):
        classes |= {
            label: some
            for label, some in by_label.items()
            if len(some) >= FEWEST and MAY_BE_CLASSES.fullmatch(label.lower()) and min(n for _, n, _ in some) <= 1
        }
    named = sum(map(len, classes.values()))
    to_name = sum(
        material.index.part_of(entry.file.name) in ("", TRAIN) for entry in material.photos
    )  # a competition's test has none
    if len(classes) < 2 or 2 * named < to_name:
        return
    parts, lists = listed_parts(material)
    examples = [
        Labelled(entry, label, material.index.part_of(entry.file.name) or parts.get(id(entry), ""))
        for label, some in classes.items()
        for entry, _, _ in some
    ]
    # A class is numbered from its start, where a camera's counter is anywhere.
    from_cameras = any(all(CAMERA_NAME.fullmatch(name) and n > 1 for _, n, name in some) for some in classes.values())
    from_clocks = all(n > 10**6 for some in classes.values() for _, n, _ in some) and named < 1000
    trust = Trust.DOUBTFUL if from_cameras or from_clocks or named < 0.8 * to_name else Trust.NAMES
    examples.sort(key=lambda example: example.entry.file.name)
    yield Reading("names", "the file names", trust, examples, reason=Reason.NOT_IN_NAME, part_files=lists)
