"""Readings as the user is shown them, to choose from."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from ... import words
from ...errors import Question
from ...media import photos
from ...media.files import File
from ...media.listing import Entry
from .reading import Labelled, Outline, Reading

CLASSES_SHOWN, PHOTOS_SHOWN = 24, 18  # at least two of each class, and at most three
MOST_OFFERS = 14


@dataclass(frozen=True)
class Sample:
    label: str
    name: str
    path: Path
    member: str
    outline: Outline | None

    def image(self, side: int) -> Image.Image:
        photo = photos.decode(File(self.name, self.path, self.member), side * (4 if self.outline else 1))
        box = self.outline and self.outline.on(*photo.size)
        return photos.crop(photo, box) if box else photo.image


@dataclass(frozen=True)
class Offer:
    key: str
    description: str
    classes: dict[str, int]  # before any photo is checked
    samples: list[Sample]  # a few photos of its first classes


class WhichReading(Question):
    def __init__(self, offers: list[Offer], notes: list[str]) -> None:
        self.offers, self.notes = offers, notes
        super().__init__("These photos can be read in more than one way.", "reading", choices(offers))


def offers_of(order: list[Reading], entries: list[Entry]) -> list[Offer]:
    """The first, and those others that differ from all before them."""
    distinct: list[Reading] = []
    for reading in [order[0], *sorted(order[1:], key=lambda one: not one.examples)]:  # the pile last
        is_worth_it = len(reading.classes) != 1 or not distinct or not order[0].examples
        if is_worth_it and not (distinct and reading.fault) and not any(_same(reading, other) for other in distinct):
            distinct.append(reading)
    return [_offer(reading, entries) for reading in distinct[:MOST_OFFERS]]


def choices(offers: list[Offer]) -> dict[str, str]:
    return {o.key: o.description + f": {words.listed(o.classes)}" * bool(o.classes) for o in offers}


def _same(one: Reading, other: Reading) -> bool:
    def essence(reading: Reading) -> set[tuple[int, str, bool]]:
        return {(id(e.entry), e.label, bool(e.outline)) for e in reading.examples}

    return one.classes == other.classes and essence(one) == essence(other)


def _offer(reading: Reading, entries: list[Entry]) -> Offer:
    by_class = defaultdict(list)
    for example in reading.examples or [Labelled(entry, "") for entry in entries]:
        by_class[example.label].append(example)
    count = min(max(PHOTOS_SHOWN // len(by_class), 2), 3) if reading.examples else PHOTOS_SHOWN
    samples = [
        Sample(label, one.entry.file.name, Path(str(one.entry.file.content)), one.entry.file.member, one.outline)
        for label in sorted(by_class, key=words.natural_order)[:CLASSES_SHOWN]
        for one in by_class[label][:: max(len(by_class[label]) // count, 1)][:count]
    ]
    return Offer(reading.key, reading.description, reading.classes, samples)
