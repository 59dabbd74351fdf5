"""planespotter inspect"""

import argparse
from dataclasses import replace

import pandas as pd

from .. import words
from ..api.display import progress_bar
from ..api.training import chosen_dataset
from ..datasets.dataset import Dataset
from ..datasets.layouts.offers import Offer, WhichReading, choices
from .terminal import one_line, print_json, print_table

FILES_SHOWN = 8  # for each reason


def run(options: argparse.Namespace) -> None:
    try:
        with progress_bar() as show:
            dataset = chosen_dataset(options.dataset, options.reading, options.label_column, show)
    except WhichReading as asking:
        notes = [asking.question, *asking.notes]
        if options.json:
            print_json(
                {"classes": {}, "examples": [], "skipped": [], "notes": notes, "readings": _plain(asking.offers)}
            )
        else:
            print(*map(one_line, notes), sep="\n")
            _print_offers("Choose one with --reading KEY:", asking.offers)
        return
    if options.json:
        print_json(_described(dataset))
        return
    totals = dataset.counts.sum(axis=1)
    classes = words.count(len(totals), "class", "classes")
    unsorted = f", and {len(dataset.unlabelled):,} with no class yet" * bool(len(dataset.unlabelled))
    print(one_line(f"{dataset.name}: {words.count(totals.sum(), 'photo')} in {classes}{unsorted}"))
    for offer in dataset.offers[:1]:
        print(one_line(f"Read as: {offer.description}."))
    if len(totals):
        print()
        print_table(dataset.counts.assign(all=totals).rename_axis("class").reset_index())
    for note in dataset.notes:
        print(f"\n{one_line(note)}")
    if dataset.offers[1:]:
        _print_offers("Other ways to read it, with --reading KEY:", dataset.offers[1:])
    if len(dataset.skipped):
        print(f"\nSkipped {words.count(len(dataset.skipped), 'file')}:")
        _print_skipped(dataset.skipped)


def _described(dataset: Dataset) -> dict[str, object]:
    examples = dataset.examples[["source", "label", "split", "box"]].itertuples(index=False)
    skipped = dataset.skipped[["source", "reason"]].itertuples(index=False)
    classes = {name: int(count) for name, count in dataset.counts.sum(axis=1).items()}
    return {
        "classes": classes,
        "examples": [
            {"file": source.location, "label": label, "split": part, **({"box": box} if box else {})}
            for source, label, part, box in examples
        ],
        "skipped": [{"file": source.location, "reason": reason} for source, reason in skipped],
        "notes": dataset.notes,
        "readings": _plain([*(replace(offer, classes=classes) for offer in dataset.offers[:1]), *dataset.offers[1:]]),
    }


def _plain(offers: list[Offer]) -> list[dict[str, object]]:
    return [{"key": offer.key, "description": offer.description, "classes": offer.classes} for offer in offers]


def _print_offers(heading: str, offers: list[Offer]) -> None:
    print(f"\n{heading}")
    for key, meaning in choices(offers).items():
        print(one_line(f"  {key}: {meaning}"))


def _print_skipped(skipped: pd.DataFrame) -> None:
    """The commonest reason first, each with its first few files."""
    for reason, files in sorted(skipped.groupby("reason")["file"], key=lambda group: -len(group[1])):
        print(f"\n{words.count(len(files), 'file')}: {one_line(reason)}")
        for name in files.head(FILES_SHOWN):
            print(f"  {one_line(name)}")
        if len(files) > FILES_SHOWN:
            print(f"  and {len(files) - FILES_SHOWN:,} more; --json lists them all")
