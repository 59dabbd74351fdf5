"""A dataset, opened: one table of examples. Nothing downstream knows which layout it came from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from core import words
from core.datasets import builtin, record
from core.datasets.copies import find_copies
from core.datasets.layouts import PARTS, TEST, TRAIN, Labelled, Layout, read_layout
from core.datasets.listing import list_files
from core.datasets.related import Relations, relate
from core.datasets.split import Plan, leaks, split
from core.datasets.survey import Facts, survey
from core.errors import UserError
from core.progress import OnProgress, quietly

MAX_CLASSES = 2000
LEAK = "A copy or close relative is among the photos that the model learns from, so scoring it would flatter the model."


@dataclass(frozen=True)
class Dataset:
    root: Path
    plan: Plan
    examples: pd.DataFrame  # id, file, source (a File), box (or None), digest, label, group, split, and survey facts
    skipped: pd.DataFrame  # file, source, reason
    notes: list[str]
    folders: dict[Path, int]  # when each was last changed

    @property
    def name(self) -> str:
        return builtin.title(self.root)

    @cached_property
    def classes(self) -> list[str]:
        return sorted(self.examples["label"].unique(), key=words.natural_order)

    @cached_property
    def counts(self) -> pd.DataFrame:
        """A row per class and a column per part of the split."""
        sizes = self.examples.groupby(["label", "split"]).size().unstack(fill_value=0)
        return sizes.reindex(index=self.classes, columns=list(PARTS), fill_value=0)

    def is_stale(self) -> bool:
        """Whether files have come or gone. Training scans again whatever this says."""
        return self.folders != _change_times(self.folders)

    def part(self, name: str) -> pd.DataFrame:
        return self.examples[self.examples["split"] == name]

    @property
    def untrainable(self) -> str:
        """Why no model can be trained on it, or ""."""
        if len(self.classes) > 1:
            return ""
        found = f"only one class, {self.classes[0]}" if self.classes else "no classes"
        return f"{self.name} has {found}, and a model needs two or more: give each its own folder of photos."

    def check_trainable(self) -> None:
        if self.untrainable:
            raise UserError(self.untrainable)


def open_dataset(root: Path, on_progress: OnProgress = quietly, plan: Plan | None = None) -> Dataset:
    """Scan, check and split. Without a `plan`, the one that the user last chose for this dataset is used."""
    on_progress("Looking for photos", 0, 0)
    listing = list_files(root)
    if not listing.photos:
        raise UserError(f"There are no photos in {root}. Choose a folder that holds one folder of photos per class.")
    folders = _change_times([root, *(root / name for name in listing.folders if root.is_dir())])
    layout = read_layout(listing)
    names = _one_spelling(layout)
    skipped = [(entry.file, reason) for entry, reason in layout.unlabelled]
    readable: list[tuple[Labelled, Facts]] = []
    for example, facts in zip(layout.examples, survey([e.entry for e in layout.examples], on_progress), strict=True):
        if isinstance(facts, Facts):
            readable.append((example, facts))
        else:
            skipped.append((example.entry.file, str(facts)))
    if not readable:
        file, reason = skipped[-1]
        raise UserError(f"No photo in {root} can be used. For example, {file.name}: {reason}")

    examples = _table(readable, names)
    relations = relate(examples, find_copies([facts for _, facts in readable]))
    examples = examples.assign(picture=relations.picture, look=relations.look, group=relations.group)
    examples["reason"] = _conflicts(examples)
    plan = plan or record.plan(root)
    examples["split"] = _lasting_split(examples[examples["reason"] == ""], root, plan)
    examples.loc[leaks(examples.dropna(subset="split")).loc[lambda leak: leak].index, "reason"] = LEAK
    taught = examples.loc[examples["split"] == TRAIN, "label"].unique()
    untaught = (examples["reason"] == "") & ~examples["label"].isin(taught)
    examples.loc[untaught, "reason"] = "Its class has no training photos, so the model cannot learn it."

    left_out = examples[examples["reason"] != ""]
    skipped += zip(left_out["source"], left_out["reason"], strict=True)
    table = pd.DataFrame([(file.name, file, why) for file, why in skipped], columns=["file", "source", "reason"])
    usable = examples[examples["reason"] == ""].drop(columns="reason").reset_index(drop=True)
    return Dataset(
        root,
        plan,
        usable,
        table.drop_duplicates(["file", "reason"]),
        layout.notes + _notes(examples, relations),
        folders,
    )


def _change_times(folders: Iterable[Path]) -> dict[Path, int]:
    return {folder: folder.stat().st_mtime_ns if folder.exists() else 0 for folder in folders}


def _one_spelling(layout: Layout) -> dict[str, str]:
    """For each label, the commonest spelling of its name."""
    spellings = Counter(example.label for example in layout.examples)
    commonest = {words.same_name(label): label.strip() or label for label, _ in reversed(spellings.most_common())}
    if len(commonest) > MAX_CLASSES:
        raise UserError(
            f"That is {len(commonest):,} classes, and the limit is {MAX_CLASSES:,}. Choose a smaller folder."
        )
    return {label: commonest[words.same_name(label)] for label in spellings}


def _table(readable: list[tuple[Labelled, Facts]], names: dict[str, str]) -> pd.DataFrame:
    columns = "id file source box digest label given width height sharpness camera taken".split()
    rows = [
        (
            facts.digest + ("" if e.box is None else "@{},{},{},{}".format(*e.box)),
            *(e.entry.file.name, e.entry.file, e.box, facts.digest, names[e.label], e.given),
            *(facts.width, facts.height, facts.sharpness, facts.camera, facts.taken),
        )
        for e, facts in readable
    ]
    return pd.DataFrame(rows, columns=columns).astype({"taken": float})


def _conflicts(examples: pd.DataFrame) -> pd.Series:
    """A reason to leave out each picture that is filed under several classes, and "" for the rest."""
    keys = [examples["picture"], examples["box"].map(str)]
    torn = examples[examples.groupby(keys)["label"].transform("nunique") > 1]
    named = torn.groupby(keys)["label"].transform(lambda labels: words.listed(sorted(set(labels))))
    reasons = named.map("The same photo is filed under {}. It is left out until it has one class.".format)
    return reasons.reindex(examples.index, fill_value="").astype(str)


def _lasting_split(examples: pd.DataFrame, root: Path, plan: Plan) -> pd.Series:
    earlier = record.parts(root, plan)
    parts = split(examples, plan, earlier)
    # An example that is in two parts, as a leaked copy is, is remembered by the one that keeps it.
    ranked = sorted(zip(examples["id"].tolist(), parts, strict=True), key=lambda pair: -PARTS.index(pair[1]))
    if (now := earlier | dict(ranked)) != earlier:
        record.set_parts(root, plan, now)
    return pd.Series(parts, examples.index, dtype=str)


def _notes(examples: pd.DataFrame, relations: Relations) -> list[str]:
    notes = []
    usable = examples[examples["reason"] == ""]
    if leaked := (examples["reason"] == LEAK).sum():
        notes.append(
            f"The split leaks: {words.count(leaked, 'photo')} for scoring had a copy or close relative among those "
            "for learning. Scores leave them out."
        )
    if untested := set(usable["label"].unique()) - set(usable.loc[usable["split"] == TEST, "label"].unique()):
        names = words.listed(sorted(untested, key=words.natural_order))
        notes.append(f"There are no test photos of {names}, so the score says nothing about them. Add more photos.")
    if relations.optimistic:
        notes.append(
            f"The photos of {words.listed(relations.optimistic)} come from one or two bursts, so the test photos "
            "resemble the training photos and the score is optimistic. Add photos from other occasions."
        )
    return notes
