"""What the last step came to, read from the dataset as it is after it."""

import pandas as pd

from .. import words
from ..datasets.dataset import Dataset
from ..datasets.decisions.steps import Add, Correct, Label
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

    def tell(some: pd.DataFrame, one: str, several: str) -> None:
        if len(some):
            said.append(words.count(len(some), one, several) + ".")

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
    else:
        named = {photo.id for change in changes for photo in change.photos}
        tell(
            rows[~rows["id"].isin(named) & (rows["was"] != rows["label"])], "copy went with it", "copies went with them"
        )
    kept = "so that scores stay fair: no model learns from"
    tell(
        tested[~tested["disowned"]],
        f"is a test photo. It has the new class and stays a test photo, {kept} it",
        f"are test photos. They have the new class and stay test photos, {kept} them",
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
