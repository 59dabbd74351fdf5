"""From the files of a dataset, and the user's edits, to a row for each example, before any is chosen or split."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from core import words
from core.datasets import edits, own, record
from core.datasets.copies import Copies, find_copies
from core.datasets.layouts import Labelled, read_layout
from core.datasets.listing import list_files
from core.datasets.survey import Facts, survey
from core.errors import UserError
from core.files import File
from core.progress import OnProgress

MAX_CLASSES = 2000
BAD_BOX = "One of its boxes is empty, lies outside the photo, or was drawn on the photo lying on its side."
COLUMNS = "id file source box digest label given reason width height sharpness contrast camera taken".split()
OnCounts = Callable[[Counter[str]], None]


@dataclass(frozen=True)
class Scan:
    table: pd.DataFrame  # COLUMNS and those of `edits.replay`; `reason` says why a row cannot be used, or is ""
    copies: Copies
    unreadable: list[tuple[File, str]]
    notes: list[str]
    folders: dict[Path, int]  # when each was last changed


def scan(root: Path, on_progress: OnProgress, on_counts: OnCounts) -> Scan:
    """`on_counts` gets the photos per class as soon as the names are known, long before every photo is opened."""
    on_progress("Looking for photos", 0, 0)
    listing, changes = list_files(root), edits.history(root)
    if not listing.photos and not changes and not own.is_own(root):
        raise UserError(f"There are no photos in {root}. Choose a folder that holds one folder of photos per class.")
    folders = change_times([root, *(root / name for name in listing.folders if root.is_dir())])
    layout = read_layout(listing, record.label_column(root))
    on_counts(Counter(example.label for example in layout.examples))
    _limit(example.label for example in layout.examples)

    added = edits.added_photos(root, changes)
    found = [(example, "") for example in layout.examples]
    found += [(Labelled(entry, ""), reason) for entry, reason in layout.unlabelled]
    surveyed = survey([example.entry for example in (*(example for example, _ in found), *added.values())], on_progress)
    rows, kept, unreadable, ids = [], [], [], set()
    for index, ((example, reason), facts) in enumerate(
        zip([*found, *((example, "") for example in added.values())], surveyed, strict=True)
    ):
        file, box = example.entry.file, None
        if not isinstance(facts, Facts):
            unreadable.append((file, str(facts)))
        elif example.outline and not (box := example.outline.on(facts.width, facts.height)):
            unreadable.append((file, BAD_BOX))
        # Adding a photo that the dataset already has only relabels it.
        elif (id_ := edits.example_id(facts.digest, box)) not in ids or index < len(found):
            size = (box[2] - box[0], box[3] - box[1]) if box else (facts.width, facts.height)
            quality = (facts.sharpness, facts.contrast, facts.camera, facts.taken)
            rows.append(
                (id_, file.name, file, box, facts.digest, example.label, example.given, reason, *size, *quality)
            )
            kept.append(facts)
            ids.add(id_)
    if unreadable and not rows:
        raise UserError(f"No photo in {root} can be used. For example, {unreadable[0][0].name}: {unreadable[0][1]}")

    table = pd.DataFrame(rows, columns=COLUMNS).astype({"taken": float, "label": str, "reason": str})
    table = edits.replay(table, changes)
    table["label"] = table["label"].map(_one_spelling(table["label"].tolist())).astype(str)
    on_progress("Looking for copies", 0, 0)
    return Scan(table, find_copies(kept), unreadable, layout.notes, folders)


def change_times(folders: Iterable[Path]) -> dict[Path, int]:
    return {folder: folder.stat().st_mtime_ns if folder.exists() else 0 for folder in folders}


def _limit(labels: Iterable[str]) -> None:
    if (count := len({words.same_name(label) for label in set(labels)})) > MAX_CLASSES:
        raise UserError(f"That is {count:,} classes, and the limit is {MAX_CLASSES:,}. Choose a smaller folder.")


def _one_spelling(labels: list[str]) -> dict[str, str]:
    """For each label, the commonest spelling of its name."""
    spellings = Counter(labels)
    commonest = {words.same_name(label): words.tidy(label) or label for label, _ in reversed(spellings.most_common())}
    return {label: commonest[words.same_name(label)] for label in spellings}
