"""What the last step came to, read from the dataset as it is after it."""

import pandas as pd

from .. import words
from ..datasets.dataset import Dataset
from ..datasets.decisions.steps import Add, Correct, Label, Subject
from ..datasets.layouts import TEST
from ..datasets.reasons import SENTENCES, Reason


def outcome(dataset: Dataset) -> str:
    """Whatever the step's own summary could not know. Empty if that says it all."""
    if not dataset.history.done:
        return ""
    step = dataset.history.done[-1]
    changes = [change for change in step.changes if isinstance(change, Add | Label | Correct)]
    rows = pd.concat([table[table["step"] == step.at] for table in (dataset.examples, dataset.left_out)])
    used, name = rows[rows["reason"] == Reason.NONE], f"“{dataset.name}”"
    tested, said = used[(used["split"] == TEST) & (used["was"] != "")], []

    named = {photo.id for change in changes for photo in change.photos}

    def tell(some: pd.DataFrame, one: str, several: str) -> None:
        if len(some):
            who = f"{len(some):,} of them" if len(some) < len(named) else "It" if len(some) == 1 else "They"
            said.append(f"{who} {one if len(some) == 1 else several}.")

    if any(isinstance(change, Correct) for change in changes):
        others = used.drop(index=tested.index)
        joined = f"{name}, for the next training"
        tell(others[others["was"] == ""], f"joins {joined}", f"join {joined}")
        had = others[others["was"] != ""]
        tell(
            had[had["was"] != had["label"]],
            f"was in {name} already, and is relabelled",
            f"were in {name} already, and are relabelled",
        )
        tell(had[had["was"] == had["label"]], f"has that class in {name} already", f"have that class in {name} already")
    elif copies := int(
        (~rows["digest"].isin([Subject(id_).digest for id_ in named]) & (rows["was"] != rows["label"])).sum()
    ):
        said.append(f"{words.count(copies, 'copy', 'copies')} moved too.")
    tell(
        tested[~tested["disowned"]],
        "stays a test photo, so no model learns from it",
        "stay test photos, so no model learns from them",
    )
    where = "To drop a photo that does not belong, leave it out on the Photos page"
    tell(
        tested[tested["disowned"]],
        f"is a test photo, and stays one under its old class. {where}",
        f"are test photos, and stay so under their old class. {where}",
    )
    for reason, some in rows[rows["reason"] != Reason.NONE].groupby("reason"):
        why = SENTENCES[Reason(str(reason))].format(classes="several classes")
        said += [f"Not used in {name}: {words.count(len(some), 'photo')}. {why}"] * (reason != Reason.BY_USER)
    return " ".join(said)
