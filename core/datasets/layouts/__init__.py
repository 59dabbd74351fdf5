"""What a listing's files mean: which photo shows which class, where, and any split that came with them."""

from core.datasets.layouts.boxes import coco, voc, yolo
from core.datasets.layouts.folders import class_folders
from core.datasets.layouts.layout import PARTS, TEST, TRAIN, VALIDATION, Labelled, Layout, PhotoIndex
from core.datasets.layouts.tables import WhichColumn, tables
from core.datasets.listing import Listing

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
    reason = "The label files do not mention it, so it has no class yet."
    layout.unlabelled += [(entry, reason) for entry in listing.photos if id(entry) not in labelled]
    return layout
