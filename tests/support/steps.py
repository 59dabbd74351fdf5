"""Short ways to make and take back steps."""

import pandas as pd

from core.datasets import record
from core.datasets.dataset import open_dataset


def every_row(dataset):
    return pd.concat([dataset.examples, dataset.left_out], ignore_index=True)


def on(root, action, query, *arguments):
    """Apply one of `edits` to the rows that `query` picks, as a page does to the ticked ones."""
    dataset = open_dataset(root)
    rows = every_row(dataset).query(query)
    assert len(rows)
    action(dataset, rows, *arguments)


def state(root, column="label"):
    return open_dataset(root).examples.set_index("id")[column].to_dict()


def summary(root):
    return record.ledger(root).history.done[-1].summary


def undo(root):
    ledger = record.ledger(root)
    ledger.undo(ledger.history.done[-1].at)


def redo(root):
    ledger = record.ledger(root)
    ledger.redo(ledger.history.undone[-1].at)
