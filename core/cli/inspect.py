"""planespotter inspect"""

import argparse

import pandas as pd

from .. import words
from ..api.display import progress_bar
from ..api.training import chosen_dataset
from .terminal import one_line, print_json, print_table

FILES_SHOWN = 8  # for each reason


def run(options: argparse.Namespace) -> None:
    with progress_bar() as show:
        dataset = chosen_dataset(options.dataset, options.label_column, show)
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
        _print_skipped(dataset.skipped)


def _print_skipped(skipped: pd.DataFrame) -> None:
    """The commonest reason first, each with its first few files."""
    for reason, files in sorted(skipped.groupby("reason")["file"], key=lambda group: -len(group[1])):
        print(f"\n{words.count(len(files), 'file')}: {one_line(reason)}")
        for name in files.head(FILES_SHOWN):
            print(f"  {one_line(name)}")
        if len(files) > FILES_SHOWN:
            print(f"  and {len(files) - FILES_SHOWN:,} more; --json lists them all")
