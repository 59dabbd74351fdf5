"""planespotter identify"""

import argparse

from .. import api
from ..api.display import messages
from ..reports import answers
from ..reports.spreadsheet import csv_text
from .terminal import print_json, print_table


def run(options: argparse.Namespace) -> None:
    model = api.load(options.model or None)
    report = model.report(options.paths, expect=options.expect, whole=options.whole)
    if options.json:
        totals = report.totals
        score = {"accuracy": totals.accuracy, "images": totals.images, "correct": totals.correct} if totals else {}
        print_json({"model": model.name, **score, "photos": report.records})
    elif options.csv:
        print(csv_text(report.table), end="")
        if report.totals:
            messages.print(str(report.totals))
    else:
        shares = report.table[answers.CONFIDENCE].map("{:.1%}".format, na_action="ignore")
        print_table(report.table.assign(**{answers.CONFIDENCE: shares}))
        if report.totals:
            print(f"\n{report.totals}")
