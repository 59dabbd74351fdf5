"""planespotter inspect"""

import argparse

from core import words
from core.cli.terminal import print_json, print_table, progress_bar
from core.datasets import record
from core.datasets.builtin import locate
from core.datasets.dataset import Dataset, open_dataset
from core.datasets.layouts import WhichColumn
from core.errors import UserError
from core.progress import OnProgress


def chosen_dataset(options: argparse.Namespace, show: OnProgress) -> Dataset:
    root = locate(options.dataset, show)
    if options.label_column:
        record.set_label_column(root, options.label_column)
    try:
        return open_dataset(root, show)
    except WhichColumn as question:
        raise UserError(f"{question} Name it with --label_column.") from None


def run(options: argparse.Namespace) -> None:
    with progress_bar() as show:
        dataset = chosen_dataset(options, show)
    totals = dataset.counts.sum(axis=1)
    if options.json:
        examples = dataset.examples[["source", "label", "split", "box"]].itertuples(index=False)
        skipped = dataset.skipped[["source", "reason"]].itertuples(index=False)
        print_json(
            {
                "classes": {name: int(count) for name, count in totals.items()},
                "examples": [
                    {"file": source.location, "label": label, "split": part, **({"box": box} if box else {})}
                    for source, label, part, box in examples
                ],
                "skipped": [{"file": source.location, "reason": reason} for source, reason in skipped],
                "notes": dataset.notes,
            }
        )
        return
    print(f"{dataset.name}: {words.count(totals.sum(), 'photo')} in {words.count(len(totals), 'class', 'classes')}\n")
    print_table(dataset.counts.assign(all=totals).rename_axis("class").reset_index())
    for note in dataset.notes:
        print(f"\n{note}")
    if len(dataset.skipped):
        print(f"\nSkipped {words.count(len(dataset.skipped), 'file')}:")
        print_table(dataset.skipped[["file", "reason"]])
