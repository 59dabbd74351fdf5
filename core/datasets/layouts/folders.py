"""A folder per class."""

from collections.abc import Iterable

from ... import words
from ...media.listing import Entry, Listing
from ..reasons import Reason
from .layout import Labelled, Layout, part_named

NOT_CLASSES = ("images", "jpegimages", "dcim")


def class_folders(listing: Listing) -> Layout:
    """A folder per class, perhaps under train/ and test/, perhaps under folders that only wrap those."""
    layout = Layout([])
    placed = [(entry, entry.file.name.split("/")[:-1]) for entry in listing.photos]
    placed, above = _unwrap(placed, layout)
    tops = {folders[0] for _, folders in placed if folders}
    # A class of locomotives among cars and ships is called "train" too; a part of a split has folders inside.
    parts = {folders[0] for _, folders in placed if len(folders) > 1 and part_named(folders[0])}
    if len(tops) > 1 and all(map(part_named, tops)):
        parts = tops
    if parts and (len(parts) > 1 or len(tops) <= 3):
        for top in sorted(tops):
            inside = [(entry, folders[1:]) for entry, folders in placed if folders[:1] == [top]]
            if top in parts:
                _label(_unwrap_part(inside), part_named(top), layout)
            else:
                layout.unlabelled.extend((entry, Reason.OUTSIDE_THE_PARTS) for entry, _ in inside)
        layout.unlabelled.extend((entry, Reason.NO_CLASS_FOLDER) for entry, folders in placed if not folders)
        _note_empty(listing.folders, [[*above, part] for part in parts], layout)
    else:
        _label(placed, "", layout)
        _note_empty(listing.folders, [above], layout)
    return layout


Placed = list[tuple[Entry, list[str]]]  # each photo with the folders that lead to it


def _unwrap(placed: Placed, layout: Layout) -> tuple[Placed, list[str]]:
    """Step down through folders that are not classes. Returns what is below them, and their names."""
    above: list[str] = []
    while True:
        tops = {folders[0] for _, folders in placed if folders}
        nested = {folders[0] for _, folders in placed if len(folders) > 1}
        if "crop" in nested and (len(tops) == 1 or "dataset" in tops):
            if len(tops) > 1:
                layout.notes.append("This is the Kaggle layout: the cut-out aircraft in crop/ are used, not dataset/.")
                layout.is_certain = True
            wrapper = "crop"
        elif len(tops) == 1 and nested and not part_named(next(iter(tops))):
            (wrapper,) = tops
        else:
            return placed, above
        layout.unlabelled.extend((entry, Reason.NO_CLASS_FOLDER) for entry, folders in placed if not folders)
        placed = [(entry, folders[1:]) for entry, folders in placed if folders[:1] == [wrapper]]
        above.append(wrapper)


def _unwrap_part(inside: Placed) -> Placed:
    """Unzipping often doubles a folder, as in train/train/F16."""
    doubled = all(len(folders) > 1 and part_named(folders[0]) for _, folders in inside)
    return [(entry, folders[1:]) for entry, folders in inside] if doubled else inside


def _label(placed: Placed, given: str, layout: Layout) -> None:
    for entry, folders in placed:
        if not folders or folders[0].lower() in NOT_CLASSES:
            layout.unlabelled.append((entry, Reason.NO_CLASS_FOLDER))
        else:  # the split may also lie below the class, as in F16/train
            layout.examples.append(
                Labelled(entry, folders[0], given or (part_named(folders[1]) if folders[1:] else ""))
            )


def _note_empty(folders: Iterable[str], parents: list[list[str]], layout: Layout) -> None:
    filled = {words.same_name(label) for label in {example.label for example in layout.examples}}
    paths = [folder.split("/") for folder in folders]
    empty = {path[-1] for path in paths if path[:-1] in parents and not part_named(path[-1])}
    if empty := {name for name in empty if words.same_name(name) not in filled}:
        layout.notes.append(f"There are no photos in {words.listed(sorted(empty))}, so the model won't learn that.")
