"""A dataset, opened: one table of examples. Nothing downstream knows which layout it came from."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from .. import words
from ..errors import UserError
from ..progress import OnProgress, quietly
from . import builtin, places, record
from .allotment import allot
from .decisions.replay import replay
from .decisions.steps import History
from .kept_scan import Scan, change_times
from .layouts import PARTS, TEST, TRAIN
from .layouts.offers import Offer
from .reasons import SENTENCES, Reason
from .related import pictures
from .scan import OnCounts, scan
from .split import Plan


@dataclass(frozen=True, eq=False)
class Dataset:
    root: Path
    plan: Plan
    examples: pd.DataFrame  # the columns of `Scan.table`, `replay` and `Relations`, and split
    left_out: pd.DataFrame  # the same, for photos that can be read but not used as they are, each with a Reason
    skipped: pd.DataFrame  # file, source and reason in words, for those and for all other files that are not used
    caveats: list[str]  # on the score of any model of it
    scan: Scan
    history: History  # as it was when this was opened

    @property
    def name(self) -> str:
        return builtin.title(self.root)

    @property
    def notes(self) -> list[str]:
        leaked = int((self.left_out["reason"] == Reason.LEAK).sum())
        copies = f"{words.count(leaked, 'near copy is', 'near copies are')} left out of the score."
        return [*self.scan.notes, *[copies] * bool(leaked), *self.caveats]

    @property
    def offers(self) -> list[Offer]:
        """The ways to read its files, the one in use first. There is none for a dataset that was made in the app."""
        return [offer for offer in self.scan.offers if offer.samples]

    @cached_property
    def classes(self) -> list[str]:
        return sorted(self.examples["label"].unique(), key=words.natural_order)

    @property
    def hints(self) -> list[str]:
        """The names that a model may start from. The practice set is there to show learning, so it gives none away."""
        return [""] * len(self.classes) if builtin.is_practice(self.root) else self.classes

    @cached_property
    def counts(self) -> pd.DataFrame:
        """A row per class and a column per part of the split."""
        sizes = self.examples.groupby(["label", "split"]).size().unstack(fill_value=0)
        return sizes.reindex(index=self.classes, columns=list(PARTS), fill_value=0)

    @cached_property
    def unlabelled(self) -> pd.DataFrame:
        return self.left_out[(self.left_out["label"] == "") & (self.left_out["reason"] != Reason.BY_USER)]

    @cached_property
    def unused(self) -> pd.DataFrame:
        """What is skipped, less the photos that only wait to be sorted."""
        return self.skipped[~self.skipped["file"].isin(self.unlabelled["file"])]

    @cached_property
    def taught(self) -> "Dataset":
        """What a model is trained and tested on: without any class that has no training photos."""
        rows = self.examples["label"].isin(self.part(TRAIN)["label"].unique())
        return self if rows.all() else replace(self, examples=self.examples[rows].reset_index(drop=True))

    def part(self, name: str) -> pd.DataFrame:
        return self.examples[self.examples["split"] == name]

    def is_stale(self) -> bool:
        """Whether files have come or gone. Training scans again whatever this says."""
        return self.scan.folders != change_times(self.root, self.scan.folders)

    def is_behind(self) -> bool:
        """Whether a step has been made or undone since."""
        return record.ledger(self.root).history.version != self.history.version

    @property
    def untrainable(self) -> str:
        """Why no model can be trained on it, or ""."""
        if len(classes := self.taught.classes) > 1:
            return ""
        found = f"only one class, {classes[0]}" if classes else "no classes"
        found += ", with training photos" * (classes != self.classes)
        if not self.classes and any(len(offer.classes) == 1 for offer in self.offers):
            found = "only one folder of photos, which is one class at most"
        advice = "give each its own folder of photos, or make the classes on the Photos page"
        if len(self.offers) > 1 and record.reading(self.root):
            advice = "take back the reading that was chosen for it, on the Photos page or with --reading best"
        return f"{self.name} has {found}, and a model needs two or more: {advice}."

    def check_trainable(self) -> None:
        if self.untrainable:
            raise UserError(self.untrainable)


def open_dataset(
    root: Path,
    on_progress: OnProgress = quietly,
    plan: Plan | None = None,
    on_counts: OnCounts = lambda counts: None,
    before_edit: Dataset | None = None,
) -> Dataset:
    """Scan, check and split. Without a `plan`, the one that the user last chose for this dataset is used."""
    earlier = before_edit.scan if before_edit and not before_edit.is_stale() else None
    if not earlier:
        places.part_if_replaced(root, on_progress)
    history, plan = record.ledger(root).history, plan or record.plan(root)
    found = scan(root, history, on_progress, on_counts, earlier)
    table = replay(found.table.assign(picture=pictures(found.table, found.copies)), history)
    table, conflicts, optimistic = allot(table, found.copies, root, plan)
    examples, left_out = (
        table[table["reason"] == Reason.NONE].reset_index(drop=True),
        table[table["reason"] != Reason.NONE],
    )
    sentences = [SENTENCES[why].format(classes=conflicts.get(row)) for row, why in left_out["reason"].items()]
    files = [*found.unused, *zip(left_out["source"], sentences, strict=True)]
    skipped = pd.DataFrame([(file.name, file, why) for file, why in files], columns=["file", "source", "reason"])
    caveats = _caveats(examples, optimistic)
    return Dataset(root, plan, examples, left_out, skipped.drop_duplicates(["file", "reason"]), caveats, found, history)


def _caveats(examples: pd.DataFrame, optimistic: list[str]) -> list[str]:
    notes, classes = [], set(examples["label"].unique())
    if untested := classes - set(examples.loc[examples["split"] == TEST, "label"].unique()):
        names = words.listed(sorted(untested, key=words.natural_order))
        notes.append(f"There are no test photos of {names}, so the score says nothing about them. Add more photos.")
    if untaught := classes - set(examples.loc[examples["split"] == TRAIN, "label"].unique()):
        names = words.listed(sorted(untaught, key=words.natural_order))
        notes.append(
            f"There are no training photos of {names}, so a model neither learns that nor is scored on it. "
            "Add more photos."
        )
    if optimistic := [name for name in optimistic if name in classes]:
        notes.append(
            f"The photos of {words.listed(optimistic)} come from one or two bursts, or are near copies, so the test "
            "photos resemble the training photos and the score is optimistic. Add photos from other occasions."
        )
    return notes
