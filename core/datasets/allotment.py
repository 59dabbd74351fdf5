"""Which examples are used, and in which part. No correction or suggestion ever costs the test part a photo."""

from pathlib import Path

import numpy as np
import pandas as pd

from .. import words
from . import record
from .copies import Copies
from .layouts import PARTS, TEST, TRAIN, VALIDATION
from .reasons import Reason
from .related import Relations, relate
from .split import Plan, leaks, split


def allot(examples: pd.DataFrame, copies: Copies, root: Path, plan: Plan) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """`examples` come from `replay`, and are indexed by the positions that `copies` uses.

    Returns them with split, near_copy, group and any further reason; the classes of those that are under several; and
    `Relations.optimistic`.
    """
    table, everything = examples.copy(), _relate(examples, copies)
    table["near_copy"], table["group"] = everything.near_copy, everything.group

    def usable() -> pd.DataFrame:
        return table[table["reason"] == Reason.NONE]

    def leave_out(rows: pd.Series, reason: Reason) -> None:
        table.loc[rows.index[rows.to_numpy(bool)], "reason"] = reason

    conflicts = _conflicts(usable())
    table.loc[conflicts.index, "reason"] = Reason.TWO_CLASSES

    # The split goes by how things were related before any relabelling, which could otherwise join or part bursts.
    relabelled, own, relations = table["label"] != table["first_label"], table[~table["for_training"]], everything
    if relabelled.any():
        relations = _relate(own.assign(label=own["first_label"]), copies)
    dealt = own.assign(group=relations.group)[own["reason"] == Reason.NONE]
    dealt = dealt.assign(split=_stable_split(dealt, root, plan))
    table["split"] = dealt["split"].reindex(usable().index, fill_value=TRAIN)
    leave_out(leaks(dealt[~dealt["corrected"] | (dealt["split"] == TEST)]), Reason.LEAK)
    leave_out(usable()["suggested"] & (usable()["split"] != TRAIN), Reason.SUGGESTED)
    leave_out(usable()["disowned"] & (usable()["split"] != TEST), Reason.NONE_OF_THESE)

    def related_to(rows: pd.Series) -> pd.Series:
        return table["group"].isin(table.loc[rows & (table["reason"] == Reason.NONE), "group"])

    changed, part = (relabelled | table["corrected"]) & (table["reason"] == Reason.NONE), table["split"]
    if changed.any():
        leave_out(changed & (part != TEST) & related_to(part == TEST), Reason.NEAR_TEST)
        leave_out(
            (part == VALIDATION) & (table["reason"] == Reason.NONE) & related_to(changed & (part == TRAIN)), Reason.LEAK
        )

    # A class that came only in a test folder. One that the user made so stays in sight: see `Dataset.taught`.
    came_to_learn = table.loc[table["given"].isin(["", TRAIN]), "first_label"].unique()
    taught = [*came_to_learn, *table.loc[part == TRAIN, "label"].unique()]
    leave_out(~relabelled & (table["reason"] == Reason.NONE) & ~table["label"].isin(taught), Reason.UNTAUGHT)
    return table, conflicts, relations.optimistic


def _relate(examples: pd.DataFrame, copies: Copies) -> Relations:
    """For some of the examples that `copies` is about."""

    def among(pairs: np.ndarray) -> np.ndarray:
        positions = examples.index.get_indexer(pd.Index(pairs.ravel())).reshape(-1, 2)
        return np.asarray(positions[(positions >= 0).all(axis=1)])

    return relate(examples, Copies(among(copies.same), among(copies.near)))


def _conflicts(examples: pd.DataFrame) -> pd.Series:
    """For each picture that is filed under several classes, their names."""
    keyed = examples.assign(part=examples["box"].map(str))
    torn = keyed[keyed.groupby(["picture", "part"])["label"].transform("nunique") > 1]
    return torn.groupby(["picture", "part"])["label"].transform(lambda labels: words.listed(sorted(set(labels))))


def _stable_split(examples: pd.DataFrame, root: Path, plan: Plan) -> pd.Series:
    earlier = record.parts(root, plan)
    parts = split(examples, plan, dict.fromkeys(examples.loc[examples["suggested"], "id"], TRAIN) | earlier)
    # An example that is in two parts, as a leaked copy is, is remembered by the one that keeps it.
    ranked = sorted(zip(examples["id"].tolist(), parts, strict=True), key=lambda pair: -PARTS.index(pair[1]))
    if (now := earlier | dict(ranked)) != earlier:
        record.set_parts(root, plan, now)
    return pd.Series(parts, examples.index, dtype=str)
