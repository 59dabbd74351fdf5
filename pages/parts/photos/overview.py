"""A dataset's classes, photos and split."""

import streamlit as st

from core.curation import edits
from core.datasets.dataset import Dataset
from core.datasets.layouts import PARTS, TEST, VALIDATION
from core.datasets.split import Plan
from pages.parts.photos.tick_gallery import tick_gallery
from pages.parts.shared import steps
from pages.parts.shared.class_box import class_box

PART_HELP = {
    "train": ("Training", "The model learns from these."),
    "validation": ("Validation", "Watched during training, to choose the best moment. Never learned from."),
    "test": ("Test", "Kept unseen until the end, for an honest score."),
}


def split_row(dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.metric("Classes", f"{len(dataset.classes):,}")
        for part, count in dataset.counts.sum().items():
            title, meaning = PART_HELP[str(part)]
            st.metric(f"{title} · {count / max(len(dataset.examples), 1):.0%}", f"{count:,}", help=meaning)
        with st.popover("Change the split", icon=":material/tune:"), st.form(f"split-{dataset.plan}", border=False):
            plan, came_with = dataset.plan, dataset.examples.groupby("given")["label"].nunique()
            given = came_with.index[came_with == len(dataset.classes)]
            validation = st.slider(
                "Validation", 0, 40, round(100 * plan.validation), 1, "%d%%", disabled=VALIDATION in given
            )
            test = st.slider("Test", 0, 50, round(100 * plan.test), 1, "%d%%", disabled=TEST in given)
            seed = st.number_input("Seed", 0, 10**6, plan.seed, help="Another seed deals the photos out differently.")
            st.caption(
                "Each class is shared out alike. Copies, crops of one photo and bursts stay together. "
                "A part that came in a folder of its own is kept as it is, and made for a class that lacks it."
            )
            if st.form_submit_button("Apply"):
                steps.make(edits.set_plan, dataset, Plan(validation / 100, test / 100, seed))


def classes_and_gallery(dataset: Dataset) -> None:
    left, right = st.columns([2, 3], gap="medium")
    counts = dataset.counts.assign(all=dataset.counts.sum(axis=1)).rename_axis("class").reset_index()
    with left:
        chosen = st.dataframe(
            counts,
            hide_index=True,
            column_order=["class", "all", *PARTS],
            column_config={
                "class": "Class",
                "all": st.column_config.ProgressColumn("Photos", format="%d", max_value=int(counts["all"].max())),
                **{part: title for part, (title, _) in PART_HELP.items()},
            },
            height="content" if len(counts) < 15 else 520,
            on_select="rerun",
            selection_mode="single-row",
            key=f"classes-{hash(tuple(dataset.classes))}",
        ).selection.rows
        if chosen:
            old = dataset.classes[chosen[0]]
            if new := class_box(
                [n for n in dataset.classes if n != old],
                "Rename, or merge into…",
                f"rename-{steps.turn()}-{id(dataset)}-{chosen}",
            ):
                steps.make(edits.rename_class, dataset, old, new)
        else:
            st.caption("Tick a class to see only its photos, or to rename or merge it.")
    examples = dataset.examples
    if chosen:
        shown = examples[examples["label"] == dataset.classes[chosen[0]]]
        captions = shown["file"].str.replace(r".*/", "", regex=True) + " · " + shown["split"]
    else:
        shown = examples.iloc[examples.groupby("label").cumcount().argsort(kind="stable")]
        captions = shown["label"]
    with right:
        tick_gallery(dataset, shown, captions, f"gallery-{chosen}")
