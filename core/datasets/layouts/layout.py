"""A folder, read: each file is an example, unsorted, a label file in use, unused for a reason, or clutter."""

from dataclasses import dataclass, replace
from functools import cached_property

from ... import words
from ...errors import Question, UserError
from ...media.files import File
from ...media.listing import ILLEGIBLE, Entry, Listing
from ..reasons import Reason
from . import boxes, folders, lists, names, ranking, tables, unused, yolo
from .extras import extras
from .offers import Offer, WhichReading, choices, offers_of
from .parts import TEST, VALIDATION
from .reading import Labelled, Material, Reading, Trust, files_named

READERS = (boxes.by_coco, boxes.by_xml, yolo.by_yolo, tables.by_tables, lists.by_lists, names.by_names)
PILE = "pile"


@dataclass(frozen=True)
class Layout:
    examples: list[Labelled]
    unsorted: list[tuple[Entry, Reason]]
    unused: list[tuple[File, str]]
    notes: list[str]
    offers: list[Offer]  # the one in use first


class Readings:
    """All the ways to read a listing, best first. `wanted` is the key of the user's choice, if they made one."""

    def __init__(self, listing: Listing, wanted: str = "") -> None:
        self._listing, self._extras = listing, extras(listing.photos)
        photos = [entry for entry in listing.photos if id(entry) not in self._extras]
        others = [entry.file for entry in listing.others if not unused.is_about_the_set(entry.file)]
        self._material = material = Material(photos, others, wanted)
        proposed = list(folders.by_folders(material))
        if wanted.startswith(tables.KEY) or not any(reading.trust == Trust.LABELS for reading in proposed):
            proposed += [reading for read in READERS for reading in read(material)]
        proposed = [one for reading in proposed for one in lists.with_listed_parts(reading, material)]
        pile = Reading(PILE, "", Trust.OFFERED, [], reason=Reason.NO_CLASS_YET)
        self.order = ranking.ranked(
            [pile, *(reading for reading in (*proposed, *self._with_extras()) if reading.examples)]
        )

    @cached_property
    def best(self) -> Reading | None:
        """None where no reading is clearly the best."""
        usable = [reading for reading in self.order if not reading.fault]
        # Labels that cannot be read are not needed where other evidence gives the very same classes.
        if self.order[0].fault and not (
            usable[0].trust >= Trust.FOLDERS and ranking.same_classes(self.order[0], usable[0])
        ):
            return self.order[0]
        return usable[0] if ranking.is_clear(usable) else None

    def find(self, key: str) -> Reading | None:
        return next((reading for reading in self.order if words.same_name(reading.key) == words.same_name(key)), None)

    def chosen(self) -> Reading:
        """The wanted one, which must be there."""
        wanted, headings = self._material.wanted, self._material.headings
        if reading := self.find(wanted):
            return reading
        if wanted.startswith(tables.column_key("")):
            known = f"Choose from {words.listed(headings, 20)}." if headings else "No table here names the photos."
            heading = wanted.removeprefix(tables.column_key(""))
            raise UserError(
                " ".join([f"There is no column called {heading} with classes in it. {known}", *self._problems()])
            )
        raise Question(f"There is no reading called {wanted}.", "reading", choices(self._offers(self.order)))

    def layout(self) -> Layout:
        """By the wanted reading if it is still there, or else the best. Raises WhichReading if there is neither."""
        wanted = self._material.wanted
        if not (reading := self.find(wanted) or self.best):
            raise WhichReading(self._offers([one for one in self.order if not one.fault]), self._problems())
        self._check(reading)
        notes = [f"The reading that you chose, {wanted}, no longer fits these files."] * bool(
            wanted and not self.find(wanted)
        )
        aside = {} if reading.takes_extras else self._extras
        taken = {*reading.labels, *aside, *(id(file) for file, _ in reading.set_aside)}
        unsorted = [(e, reading.reason) for e in self._listing.photos if id(e) not in taken and id(e.file) not in taken]
        files = [(entry.file, aside[id(entry)]) for entry in self._listing.photos if id(entry) in aside]
        offers = self._offers([reading, *(other for other in self.order if other is not reading)])
        notes += reading.notes + self._problems(reading) + self._passed_over(reading) + self._about_folders(reading)
        files += self._unused(reading)
        if not reading.label_files or not any(example.given in (VALIDATION, TEST) for example in reading.examples):
            notes += unused.about_unread([file for file, why in files if why == unused.UNREAD], self._material.index)
        return Layout(reading.examples, unsorted, files, notes, offers)

    def _with_extras(self) -> list[Reading]:
        """In case they are classes after all."""
        proposed = list(folders.by_folders(Material(self._listing.photos, [])))[:1] if self._extras else []
        origin = "the folder names, counting what look like masks, previews or copies"
        return [
            replace(one, key="all-folders", origin=origin, trust=Trust.OFFERED, takes_extras=True) for one in proposed
        ]

    def _check(self, reading: Reading) -> None:
        if reading.fault:
            raise UserError(reading.fault)
        classes = (
            name for one in (reading, *[self.find("folders")] * (not reading.examples)) if one for name in one.classes
        )
        if self._listing.has_illegible_names and any(ILLEGIBLE in name for name in classes):
            raise UserError(
                f"The names in {self._listing.root.name} are in an encoding that the zip does not state, so its "
                "classes cannot be read. Unzip it on a computer that is set to their language, and choose the folder."
            )

    def _offers(self, order: list[Reading]) -> list[Offer]:
        return offers_of(order, self._material.photos)

    def _problems(self, reading: Reading | None = None) -> list[str]:
        used = {file.name for file in reading.label_files} if reading else set()
        problems = [problem for name, problem in self._material.problems.items() if name not in used]
        problems += dict.fromkeys(one.fault for one in self.order if one.fault)
        return (
            problems if len(problems) <= 3 else [*problems[:2], f"{len(problems) - 2:,} more label files are not used."]
        )

    def _passed_over(self, reading: Reading) -> list[str]:
        rival = next((one for one in self.order if one.label_files and not one.fault), None)
        if reading.label_files or not rival or self._material.wanted:
            return []
        files, share = (
            files_named(rival.label_files),
            f"{len(rival.labels):,} of the {len(self._material.photos):,} photos",
        )
        return [f"The labels in {files} are not used. They cover {share}, and are offered as another reading."]

    def _about_folders(self, reading: Reading) -> list[str]:
        listing = self._listing
        files = [
            *(e.file.name for e in (*listing.photos, *listing.others)),
            *(f"{f.name}/" for f, _ in listing.unusable),
        ]
        empty = [] if reading.label_files else folders.empty_classes(listing.folders, reading, files)
        notes = [f"There are no photos in {words.listed(empty)}, so the model won't learn that."] * bool(empty)
        if closed := [file.name for file, _ in listing.unusable if file.name.endswith("/")]:
            notes.append(f"Nothing in {words.listed(closed)} is used: the list of skipped files says why.")
        unclear = "Some names in this zip are in an encoding that it does not state. They are shown as numbers."
        return notes + [unclear] * listing.has_illegible_names

    def _unused(self, reading: Reading) -> list[tuple[File, str]]:
        reasons = {
            file.name: one.fault or "Its labels belong to another reading."
            for one in self.order
            for file in one.label_files
        }
        reasons = self._material.problems | reasons
        accounted = {
            id(file) for file in (*reading.label_files, *reading.part_files, *(file for file, _ in reading.set_aside))
        }
        others = [file for file in self._material.others if id(file) not in accounted]
        explained = [(file, reasons.get(file.name) or unused.why_unused(file)) for file in others]
        return [*reading.set_aside, *explained, *self._listing.unusable]
