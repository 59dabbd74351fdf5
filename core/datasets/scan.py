"""From the files of a dataset, and photos added to it, to a row for each example, before any is edited or split."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from .. import words
from ..embeddings.example import Example
from ..errors import UserError
from ..media.files import File
from ..media.listing import Entry, fingerprint, list_files
from ..progress import OnProgress
from . import managed, record
from .choosing import read_layout
from .copies import find_copies
from .decisions.steps import History
from .kept_scan import Scan, change_times, keep, kept
from .layouts.layout import Layout
from .layouts.reading import Labelled, Outline
from .reasons import Reason
from .survey import Survey, survey

VERSION = 5  # raise it when the same files would scan differently, so that kept scans are made afresh
MAX_CLASSES = 2000
BAD_BOX = "One of its boxes is empty, lies outside the photo, or was drawn on the photo lying on its side."
SPARE = "It is a copy of a photo that has a class."
COLUMNS = "id file source box digest label given reason width height sharpness contrast camera taken is_added".split()
OnCounts = Callable[[Counter[str]], None]


def scan(
    root: Path, history: History, on_progress: OnProgress, on_counts: OnCounts, earlier: Scan | None = None
) -> Scan:
    """`on_counts` gets the photos per class as soon as the names are known, long before every photo is opened.

    With an `earlier` scan, the user's files are taken to be as they were then.
    """
    on_progress("Looking for photos", 0, 0)
    ledger = record.ledger(root)
    added = [
        Labelled(Entry(File(one.file, ledger.added(one.digest)), one.digest), "", outline=one.box and Outline(one.box))
        for one in history.added
    ]
    files = earlier.key.split()[0] if earlier else fingerprint(root)

    def key() -> str:
        choices = ascii([VERSION, root, record.reading(root), added])
        return f"{files} {hashlib.sha256(choices.encode()).hexdigest()}"

    if earlier and earlier.key == key():
        return earlier
    if found := kept(root, ledger.folder, key()):
        return found
    listing = list_files(root)
    if not listing.photos and not added and not managed.is_managed(root):
        if unused := read_layout(listing).unused:
            raise UserError(
                f"No file in {root} can be used as a photo. For example, {unused[0][0].name}: {unused[0][1]}"
            )
        raise UserError(f"There are no photos in {root}. Choose a folder that holds one folder of photos per class.")
    folders, layout = change_times(root, listing.folders), read_layout(listing)  # which may settle the reading
    return _read(root, layout, folders, added, key(), on_progress, on_counts)


def _read(
    root: Path,
    layout: Layout,
    folders: dict[str, int],
    added: list[Labelled],
    key: str,
    on_progress: OnProgress,
    on_counts: OnCounts,
) -> Scan:
    on_counts(Counter(example.label for example in layout.examples))
    _limit(example.label for example in layout.examples)

    found = [(example, Reason.NONE) for example in layout.examples]
    found += [(Labelled(entry, ""), reason) for entry, reason in layout.unsorted]
    surveyed = survey([example.entry for example in (*(example for example, _ in found), *added)], on_progress)
    rows, usable, unused, ids = [], [], [], set()
    labelled = {about.digest for about in surveyed[: len(layout.examples)] if isinstance(about, Survey)}
    for index, ((example, reason), about) in enumerate(
        zip([*found, *((example, Reason.NONE) for example in added)], surveyed, strict=True)
    ):
        file, box = example.entry.file, None
        if not isinstance(about, Survey):
            unused.append((file, str(about)))
        elif reason and about.digest in labelled:
            unused.append((file, SPARE))
        elif example.outline and not (box := example.outline.on(about.width, about.height)):
            unused.append((file, BAD_BOX))
        # Adding a photo that the dataset already has only relabels it.
        elif (id_ := Example(file, about.digest, box).id) not in ids or index < len(found):
            size = (box[2] - box[0], box[3] - box[1]) if box else (about.width, about.height)
            details = (about.sharpness, about.contrast, about.camera, about.taken, index >= len(found))
            rows.append(
                (id_, file.name, file, box, about.digest, example.label, example.given, reason, *size, *details)
            )
            usable.append(about)
            ids.add(id_)
    if unused and not rows:
        raise UserError(f"No photo in {root} can be used. For example, {unused[0][0].name}: {unused[0][1]}")

    table = pd.DataFrame(rows, columns=COLUMNS).astype({"taken": float, "label": str, "reason": str})
    on_progress("Looking for copies", 0, 0)
    copies = find_copies(usable, table["source"].tolist(), on_progress)
    made = Scan(key, table, copies, unused + layout.unused, layout.notes, folders, layout.offers)
    # A file that the system would not open, as on a drive that dropped out, must get another try.
    refused = any(getattr(about.__cause__, "errno", None) for about in surveyed if not isinstance(about, Survey))
    if rows and not refused and (found or managed.is_managed(root)):
        keep(record.folder(root), made)
    return made


def _limit(labels: Iterable[str]) -> None:
    if (count := len({words.same_name(label) for label in set(labels)})) > MAX_CLASSES:
        raise UserError(f"That is {count:,} classes, and the limit is {MAX_CLASSES:,}. Choose a smaller folder.")
