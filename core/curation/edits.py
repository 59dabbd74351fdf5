"""What the user can do to a dataset. Each function makes at most one step, worded from what it really changes.

They take rows of the dataset's tables, and raise `Unchanged` if there is nothing to do.
"""

from collections import Counter
from collections.abc import Iterable, Sized

import pandas as pd

from .. import catalogue, words
from ..background.threads import in_order
from ..datasets import builtin, managed, record
from ..datasets.dataset import Dataset
from ..datasets.decisions import steps
from ..datasets.decisions.ledger import Ledger
from ..datasets.decisions.steps import Change, Subject
from ..datasets.reasons import Reason
from ..datasets.split import Plan
from ..errors import UserError
from ..media import photos
from ..media.files import File, FileError
from ..storage import workspace


class Unchanged(UserError):
    pass


def classes_of(dataset: Dataset) -> list[str]:
    """With those that were made by name and have no photos yet."""
    names = {words.same_name(name): name for name in (*dataset.history.named_classes, *dataset.classes)}
    return sorted(names.values(), key=words.natural_order)


def class_name(typed: str, classes: Iterable[str] = ()) -> str:
    """The one of `classes` that is meant, or else a new name."""
    name = _checked(typed, "class")
    return catalogue.class_meant(name, list(classes)) or name


def part_of(typed: str, classes: list[str]) -> list[str]:
    """The classes of which a new name may be only the beginning, or another part."""
    if catalogue.class_meant(typed, classes):
        return []
    return [name for name in classes if _letters(typed) and _letters(typed) in _letters(name)]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, words.same_name(name)))


def relabel(dataset: Dataset, rows: pd.DataFrame, typed: str, suggested: bool = False) -> None:
    file_under(dataset, rows.assign(wanted=class_name(typed, classes_of(dataset))), suggested)


def file_under(dataset: Dataset, rows: pd.DataFrame, suggested: bool = False) -> None:
    """Each row under its `wanted` class. That also brings back one that was left out."""
    is_as_wanted = (rows["label"] == rows["wanted"]) & (suggested | ~rows["suggested"]) & ~rows["disowned"]
    moved = rows[~is_as_wanted | rows["reason"].isin([Reason.BY_USER, Reason.TWO_CLASSES])]
    if moved.empty:
        raise Unchanged(f"{_they_are(rows)} under {words.listed(rows['wanted'].unique())} already.")
    changes: list[Change] = [
        steps.Label(_every_copy(some), str(label), suggested) for label, some in moved.groupby("wanted")
    ]
    if len(out := moved[moved["reason"] == Reason.BY_USER]):
        changes.append(steps.BringBack(_just_these(dataset, out)))
    classes = named(sorted(moved["wanted"].unique(), key=words.natural_order), classes_of(dataset))
    _record(dataset, f"Filed {_photos(moved)} under {classes}{_already(len(rows) - len(moved))}", *changes)


def leave_out(dataset: Dataset, rows: pd.DataFrame) -> None:
    if (used := rows[rows["reason"] != Reason.BY_USER]).empty:
        raise Unchanged(f"{_they_are(rows)} left out already.")
    _record(dataset, f"Left out {_photos(used)}", steps.LeaveOut(_just_these(dataset, used)))


def bring_back(dataset: Dataset, rows: pd.DataFrame) -> None:
    if (out := rows[rows["reason"] == Reason.BY_USER]).empty:
        raise Unchanged(f"{_they_are(rows)} not left out.")
    _record(dataset, f"Brought back {_photos(out)}", steps.BringBack(_just_these(dataset, out)))


def approve(dataset: Dataset, rows: pd.DataFrame) -> None:
    if (doubted := rows[~rows["approved"]]).empty:
        raise Unchanged(f"{_they_are(rows)} marked as fine already.")
    _record(dataset, f"Marked {_photos(doubted)} as fine", steps.Approve(_every_copy(doubted)))


def rename_class(dataset: Dataset, old: str, typed: str) -> None:
    """The name is taken as typed, so this is the way to a class that `class_name` would take for another."""
    if (new := _checked(typed, "class")) == old:
        raise Unchanged(f"It is called {old} already.")
    others = [name for name in classes_of(dataset) if name != old and words.same_name(name) == words.same_name(new)]
    _record(dataset, f"Merged {old} into {new}" if others else f"Renamed {old} to {new}", steps.RenameClass(old, new))


def new_class(dataset: Dataset, typed: str) -> str:
    """Returns its name, which is that of the class that was meant if there is one already."""
    if (name := class_name(typed, classes := classes_of(dataset))) not in classes:
        _record(dataset, f"Made the class {name}", steps.NewClass(name))
    return name


def set_plan(dataset: Dataset, plan: Plan) -> None:
    if plan == dataset.plan:
        raise Unchanged("That is the split already.")
    shares = f"{plan.validation:.0%} validation, {plan.test:.0%} test, seed {plan.seed}"
    _record(dataset, f"Changed the split to {shares}", steps.SetPlan(plan))


def rename(dataset: Dataset, typed: str) -> None:
    """Only the name that the app shows. The folder keeps its own."""
    if (title := _checked(typed, "dataset")) == dataset.name:
        raise Unchanged(f"It is called {title} already.")
    if words.free_name(title, map(builtin.title, {*record.recent(), *managed.every()} - {dataset.root})) != title:
        raise UserError(f"There is already a dataset called {title}. Choose another name.")
    _record(dataset, f"Renamed “{dataset.name}” to “{title}”", steps.SetTitle(title))


def add(dataset: Dataset, files: Iterable[File], label: str) -> None:
    """Copy photos into the workspace as examples of `label`. Any that cannot be read are named afterwards."""
    ledger, rows = record.ledger(dataset.root), _every_row(dataset)
    kept, problems = keep_copies(ledger, files)
    settled = ~rows["reason"].isin([Reason.BY_USER, Reason.TWO_CLASSES]) & ~rows["disowned"] & ~rows["for_training"]
    there = set(rows.loc[settled & (rows["label"] == label), "digest"])
    known, wanted = set(rows["digest"]), {digest: name for digest, name in kept if digest not in there}
    counts = Counter(digest in known for digest in wanted)
    if wanted:
        done = [f"added {words.count(counts[False], 'photo')} to {label}"] * bool(counts[False])
        done += [f"moved {words.count(counts[True], 'photo')} that it had to {label}"] * bool(counts[True])
        summary = f"{(text := ' and '.join(done))[0].upper()}{text[1:]}{_already(len(kept) - len(wanted))}"
        _record(dataset, summary, steps.Add([Subject(digest, name) for digest, name in wanted.items()], label))
    if problems:
        raise UserError(f"Not added: {words.listed(problems, 4)}")
    if not wanted:
        raise Unchanged(
            f"Nothing was added: {_they_are(kept).lower()} in {label} already." if kept else "No photo came."
        )


def named(labels: Iterable[str], classes: list[str]) -> str:
    """For a step's summary, in which a slip of the finger must show."""
    return words.listed((label if label in classes else f"the new class {label}" for label in labels), 4)


def keep_copies(ledger: Ledger, files: Iterable[File]) -> tuple[list[tuple[str, str]], list[str]]:
    """Returns the digest and name of each photo, and a line for each file that cannot be read."""

    def keep(given: File) -> tuple[str, str]:
        try:
            photos.decode(file := given.loaded(), 64)
        except FileError as error:
            return "", f"{given.name}: {error}"
        if not (target := ledger.added(file.digest())).exists():
            target.parent.mkdir(exist_ok=True)
            with workspace.atomic(target) as draft:
                draft.write_bytes(file.read())
        return target.name, file.name

    results = list(in_order(keep, files))
    return [result for result in results if result[0]], [problem for digest, problem in results if not digest]


def _record(dataset: Dataset, summary: str, *changes: Change) -> None:
    ledger = record.ledger(dataset.root)
    history = ledger.history
    if history.undone and history.version == dataset.history.version:
        # Those steps can no longer be redone, so a photo that had a class only by them has never been dealt out.
        undone = (c for step in history.undone for c in step.changes if isinstance(c, steps.Add | steps.Label))
        rows = _every_row(dataset)
        filed = set(rows.loc[rows["first_label"] != "", "id"])
        record.forget_parts(dataset.root, {photo.id for change in undone for photo in change.photos} - filed)
    ledger.record(summary, *changes)


def _every_row(dataset: Dataset) -> pd.DataFrame:
    return pd.concat([dataset.examples, dataset.left_out], ignore_index=True)


def _every_copy(rows: pd.DataFrame) -> list[Subject]:
    return list(map(Subject, rows["id"].unique()))


def _just_these(dataset: Dataset, rows: pd.DataFrame) -> list[Subject]:
    """By file name as well where an exact copy is not meant. The rest go by content, and so may be renamed."""
    spared = _every_row(dataset)["id"].value_counts().sub(rows["id"].value_counts()).dropna()
    has_spared_copy = set(spared.index[spared > 0])
    pairs = zip(rows["id"].tolist(), rows["file"].tolist(), strict=True)
    return list(dict.fromkeys(Subject(id_, file * (id_ in has_spared_copy)) for id_, file in pairs))


def _checked(typed: str, thing: str) -> str:
    if not 0 < len(name := words.tidy(typed)) <= words.MAX_NAME:
        raise UserError(f"A {thing} needs a name of 1 to {words.MAX_NAME} characters.")
    return name


def _photos(rows: pd.DataFrame) -> str:
    return words.count(len(rows), "photo")


def _they_are(things: Sized) -> str:
    return "It is" if len(things) == 1 else "They are"


def _already(count: int) -> str:
    return f"; {words.count(count, 'was', 'were')} there already" * bool(count)
