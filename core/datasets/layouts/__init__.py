"""What a listing's files mean: which photo shows which class, where, and any split that came with them."""

from ...media.listing import Listing
from ..reasons import Reason
from .boxes import coco, voc, yolo
from .folders import class_folders
from .layout import PARTS, TEST, TRAIN, VALIDATION, Labelled, Layout, PhotoIndex
from .tables import WhichColumn, tables

__all__ = ["PARTS", "TEST", "TRAIN", "VALIDATION", "Labelled", "Layout", "WhichColumn", "read_layout"]


def read_layout(listing: Listing, label_column: str = "") -> Layout:
    """Label files win over folders. Each reader finds nothing unless the files are its own kind."""
    by_folder = class_folders(listing)
    if by_folder.is_certain or not listing.others:
        return by_folder
    index = PhotoIndex(listing.photos)
    sorted_already = len({example.label for example in by_folder.examples}) > 1
    for reader in (coco, voc, yolo):
        if (layout := reader(listing, index)).examples:
            break
    else:
        layout = tables(listing, index, label_column, optional=sorted_already)
    labelled = {id(example.entry) for example in layout.examples}
    if not labelled or (sorted_already and not layout.is_certain and 2 * len(labelled) < len(listing.photos)):
        by_folder.notes += layout.notes if not sorted_already else []
        return by_folder
    layout.unlabelled += [(entry, Reason.NOT_IN_LABELS) for entry in listing.photos if id(entry) not in labelled]
    return layout
