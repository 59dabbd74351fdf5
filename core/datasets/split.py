"""Share the examples between training, validation and test: by class, by seed, with each group on one side."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from .. import words
from ..errors import UserError
from .layouts import PARTS, TEST, TRAIN, VALIDATION
from .related import ENOUGH_GROUPS

LEAST_VALIDATION = 0.75  # photos; a class whose share is smaller needs them all to learn from


@dataclass(frozen=True)
class Plan:
    validation: float = 0.08
    test: float = 0.20
    seed: int = 0

    def __post_init__(self) -> None:
        if min(self.validation, self.test) < 0 or self.validation + self.test > 0.9:
            raise UserError("Leave at least a tenth of the photos for training.")


def split(examples: pd.DataFrame, plan: Plan, earlier: Mapping[str, str]) -> list[str]:
    """The part for each example (which has id, label, filed_as, group and given).

    Examples keep the part that they came in, or had `earlier`, even where that parts a group: see `leaks`. A class
    that came without a part gets one made from its training photos.
    """
    ids, labels, groups, given = (examples[column].tolist() for column in ("id", "label", "group", "given"))
    filed = examples["filed_as"].map({name: words.same_name(name) for name in examples["filed_as"].unique()}).tolist()
    shares = {TRAIN: 1 - plan.validation - plan.test, VALIDATION: plan.validation, TEST: plan.test}
    came_with = set(zip(labels, given, strict=True))
    to_make = {
        label: [p for p in (TEST, VALIDATION) if shares[p] and (label, p) not in came_with] for label in set(labels)
    }
    filed_with = set(zip(filed, given, strict=True))

    def settled_part(id_: str, filed_as: str, came_in: str) -> str:
        if came_in in (VALIDATION, TEST):
            return came_in
        was = earlier.get(id_, "")
        has_been_moved_to_training = came_in == TRAIN and was != TRAIN and (filed_as, was) in filed_with
        return "" if has_been_moved_to_training else was

    parts = list(map(settled_part, ids, filed, given))
    if all(parts):
        return parts
    members = defaultdict(list)
    for row, group in enumerate(groups):
        members[group].append(row)
    free = []
    for rows in members.values():
        if settled := {parts[row] for row in rows} - {""}:
            side = min(settled, key=PARTS.index)
            for row in rows:
                parts[row] = parts[row] or (TRAIN if given[row] == TRAIN and side not in to_make[labels[row]] else side)
        else:
            free.append(rows)
    # By content, so that the order of the files and their names decide nothing.
    free.sort(key=lambda rows: hashlib.sha256(f"{plan.seed} {min(ids[row] for row in rows)}".encode()).digest())

    pool = [row for row, came_in in enumerate(given) if came_in in ("", TRAIN)]
    sizes = Counter(labels[row] for row in pool)
    group_counts = Counter(label for label, _ in {(labels[row], groups[row]) for row in pool})
    whole = {label: sum(shares[part] for part in (TRAIN, *made)) for label, made in to_make.items()}
    untaken = Counter(labels[row] for row in pool if parts[row] in ("", TRAIN))
    for part in (TEST, VALIDATION):
        trained = {groups[row] for row in pool if parts[row] == TRAIN}  # the rest of such a group leaks, and is no use
        held = Counter(labels[row] for row in pool if parts[row] == part and groups[row] not in trained)
        wanted = {
            label: size
            * shares[part]
            / whole[label]
            * (part in to_make[label] and group_counts[label] >= ENOUGH_GROUPS)
            for label, size in sizes.items()
        }
        if part == VALIDATION:
            wanted = {label: count * (count >= LEAST_VALIDATION) for label, count in wanted.items()}
        # The second pass is for classes whose groups are all too large to fit the first: they still need a test.
        for second_pass in (False, True) if part == TEST else (False,):
            for rows in (rows for rows in free if not parts[rows[0]]):
                adds = Counter(labels[row] for row in rows)
                if second_pass:
                    fits = any(wanted[label] and not held[label] and 2 * n <= sizes[label] for label, n in adds.items())
                else:
                    fits = all(held[label] + n / 2 <= wanted[label] for label, n in adds.items())
                if fits and all(n < untaken[label] for label, n in adds.items()):
                    held.update(adds)
                    untaken.subtract(adds)
                    for row in rows:
                        parts[row] = part
    return [part or TRAIN for part in parts]


def leaks(examples: pd.DataFrame) -> pd.Series:
    """True for examples (with group and split) that would be scored although a related one is learned from first."""
    rank = examples["split"].map({part: index for index, part in enumerate(PARTS)})
    return rank > rank.groupby(examples["group"]).transform("min")
