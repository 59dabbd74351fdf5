"""Which reading of a folder is used: the user's choice, which is remembered, or else the best."""

from pathlib import Path

from ..errors import UserError
from ..media.listing import Listing, list_files
from . import places, record
from .decisions import format1
from .decisions.steps import SetReading
from .layouts import tables
from .layouts.layout import PILE, Layout, Readings
from .layouts.reading import Trust

BEST = "best"  # as a key, it takes a choice back
ALWAYS_READ = ("folders", "parts", "crop", "coco", "voc", "yolo", tables.KEY)  # all that releases up to 0.3.0 knew


def choose(root: Path, reading: str | None = None, label_column: str | None = None) -> None:
    """A choice that does not fit the files is an error, and is not remembered."""
    if reading and label_column:
        raise UserError("Give either a reading or a label column, since a column is one of the readings.")
    if key := reading or (label_column and tables.column_key(label_column)):
        places.part_if_replaced(root)
        read_as(root, "" if key == BEST else Readings(list_files(root), key).chosen().key)


def read_as(root: Path, key: str) -> None:
    if key != record.reading(root):
        record.ledger(root).record("Changed how the folder is read", SetReading(key))


def read_layout(listing: Listing) -> Layout:
    if (wanted := record.reading(listing.root)) is None:
        record.start_reading(listing.root, wanted := _as_before(listing))
    return Readings(listing, wanted).layout()


def _as_before(listing: Listing) -> str:
    """A dataset that was in use before there were readings keeps the one that its split and edits were made for."""
    root = listing.root
    if column := record.label_column(root):
        key = tables.column_key(column)
        if Readings(listing, key).find(key):
            return key
    if not (
        is_edited := (record.folder(root) / format1.EDITS).exists() and bool(record.ledger(root).history.done)
    ) and not record.has_split(root):
        return ""
    readings = Readings(listing)
    known = next((one for one in readings.order if one.key in ALWAYS_READ and not one.fault), None)
    if not is_edited and (not known or known.trust <= Trust.DOUBTFUL):
        return ""
    before = known or readings.find(PILE)
    return before.key if before and before is not readings.best else ""
