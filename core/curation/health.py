"""What is wrong with a dataset, in plain words, each finding with the photos that it is about."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from .. import words
from ..datasets.dataset import Dataset
from ..datasets.layouts import TEST
from ..datasets.reasons import Reason
from ..errors import UserError
from . import edits

THIN = 15  # photos in a class
LOPSIDED = 5  # times as many photos in the largest class
TINY = 48  # pixels on the longer side
BLURRY = 0.3  # sharpness
BLANK = 12  # levels of contrast
SUSPECT = 0.5  # doubt
STRANGE = 1.0  # strangeness

Fix = Literal["add photos", "choose class", "drop copies", "leave out", "accept suggestion"]


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    title: str
    advice: str
    photos: pd.DataFrame  # examples, with a caption
    fix: Fix


def findings(dataset: Dataset, scores: pd.DataFrame | None = None) -> list[Finding]:
    """The worst first. `scores` are from `audit`, and bring the findings that need a network."""
    open_to_doubt = dataset.examples[~dataset.examples["approved"]]
    found = [_two_classes(dataset), *_by_network(open_to_doubt, scores), *_class_sizes(dataset), _copies(dataset)]
    return [finding for finding in (*found, *_poor(open_to_doubt)) if len(finding.photos)]


def spare_copies(copies: pd.DataFrame) -> pd.DataFrame:
    """Of the photos in the finding about copies, all but the largest of each."""
    return copies[copies.duplicated("set")]


def settle(dataset: Dataset, finding: Finding, right: pd.DataFrame) -> None:
    """File every version of a photo that is under two classes as the `right` one is filed."""
    if right.groupby("subject")["label"].nunique().max() > 1:
        raise UserError("Tick only one version of each photo: the one with the right class.")
    wanted = right.drop_duplicates("subject").set_index("subject")["label"]
    versions = finding.photos.assign(wanted=finding.photos["subject"].map(wanted)).dropna(subset="wanted")
    edits.file_under(dataset, versions[versions["label"] != versions["wanted"]])


def take_suggestions(dataset: Dataset, doubted: pd.DataFrame) -> None:
    edits.file_under(dataset, doubted.assign(wanted=doubted["suggestion"]), suggested=True)


def suspects(examples: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Examples by how much their label is doubted. Never test photos: cleaning those would flatter the score."""
    judged = examples[examples["split"] != TEST].join(scores[["judged_as", "suggestion", "doubt"]], on="id")
    return judged[judged["judged_as"] == judged["label"]].sort_values("doubt", ascending=False)


def _two_classes(dataset: Dataset) -> Finding:
    torn = dataset.left_out[dataset.left_out["reason"] == Reason.TWO_CLASSES].sort_values("picture")
    subject = torn.groupby([torn["picture"], torn["box"].map(str)]).ngroup()
    title = f"{words.count(torn['picture'].nunique(), 'photo')} under more than one class"
    advice = "They are left out until each has one class. Click the version that is filed rightly."
    return Finding("two-classes", title, advice, torn.assign(caption=torn["label"], subject=subject), "choose class")


def _by_network(examples: pd.DataFrame, scores: pd.DataFrame | None) -> list[Finding]:
    if scores is None:
        return []
    strange = examples[examples["split"] != TEST].join(scores["strangeness"], on="id")
    strange = strange[strange["strangeness"] >= STRANGE].sort_values("strangeness", ascending=False)
    wrong = suspects(examples, scores)
    wrong = wrong[
        (wrong["doubt"] >= SUSPECT) & (wrong["suggestion"] != wrong["label"]) & ~wrong.index.isin(strange.index)
    ]
    return [
        Finding(
            "labels",
            f"{words.count(len(wrong), 'label')} that may be wrong",
            "A model that had not seen these photos put them in another class. The likeliest slips come first. "
            "Test photos are never listed, so that tidying cannot flatter the score.",
            wrong.assign(caption=[f"{a} → {b}?" for a, b in zip(wrong["label"], wrong["suggestion"], strict=True)]),
            "accept suggestion",
        ),
        Finding(
            "strangers",
            f"{words.count(len(strange), 'photo')} that may not belong",
            "They are unlike the rest: perhaps a cabin, a diagram or something else altogether.",
            strange.assign(caption=strange["label"]),
            "leave out",
        ),
    ]


def _class_sizes(dataset: Dataset) -> list[Finding]:
    sizes = dataset.counts.sum(axis=1).sort_values()
    first = dataset.examples.drop_duplicates("label").set_index("label", drop=False)

    def about(key: str, classes: pd.Series, title: str, advice: str) -> Finding:
        shown = first.loc[classes.index].assign(caption=[f"{name}: {size}" for name, size in classes.items()])
        title = f"{words.count(len(classes), 'class', 'classes')} {title}"
        return Finding(key, title, advice, shown.reset_index(drop=True), "add photos")

    if sizes.empty:
        return []
    return [
        about(
            "thin",
            sizes[sizes < THIN],
            "with few photos",
            f"Aim for {THIN} or more each, taken on different occasions.",
        ),
        about(
            "lopsided",
            sizes[(sizes >= THIN) & (sizes * LOPSIDED < sizes.max())],
            f"far smaller than {sizes.index[-1]}",
            f"That has {sizes.max():,} photos. Small classes tend to be recognised less well, so add to them first.",
        ),
    ]


def _copies(dataset: Dataset) -> Finding:
    examples = dataset.examples
    sets = examples.groupby([examples["near_copy"], examples["label"], examples["box"].map(str)]).ngroup()
    copies = examples.assign(set=sets, area=examples["width"] * examples["height"])[sets.duplicated(keep=False)]
    copies = copies.sort_values(["set", "area"], ascending=[True, False])
    title = words.count(len(spare_copies(copies)), "copy or near copy", "copies or near copies")
    advice = "They are kept on one side of the split, so they cannot leak. But they add little, and count twice."
    return Finding(
        "copies",
        title,
        advice,
        copies.assign(caption=copies["file"].str.replace(r".*/", "", regex=True)),
        "drop copies",
    )


def _poor(examples: pd.DataFrame) -> list[Finding]:
    longer, whole = examples[["width", "height"]].max(axis=1), examples["box"].isna()
    blank = whole & (examples["contrast"] < BLANK)
    # Where all the pictures are small, none is the odd one out.
    tiny = ~blank & (longer < min(TINY, longer.median() / 2))
    blurry = whole & ~blank & (longer >= 128) & (examples["sharpness"] < BLURRY)
    return [
        Finding(
            key,
            words.count(rows.sum(), f"{key} photo"),
            advice,
            examples[rows].assign(caption=examples["label"][rows]),
            "leave out",
        )
        for key, rows, advice in (
            ("blank", blank, "There is next to nothing in them."),
            ("tiny", tiny, f"They are under {TINY} pixels across, too small to show much."),
            ("blurry", blurry, "Nothing in them is sharp. Keep them if the photos to identify will be like that too."),
        )
    ]
