"""planespotter identify"""

import argparse

from core.cli.terminal import messages, print_json, print_table, progress_bar
from core.datasets.listing import resolve
from core.models import library
from core.models.ready_made import ready_made
from core.recognition.answer import Answer, Guess
from core.recognition.batch import Batch, photos_at, without_clutter
from core.reports import answers
from core.reports.spreadsheet import csv_text


def run(options: argparse.Namespace) -> None:
    model = library.load(library.find(options.model).id) if options.model else ready_made()
    entries = without_clutter([entry for path in options.paths for entry in photos_at(resolve(path))])
    truth = answers.all_are(options.expect, model.card) if options.expect else None
    if not truth:
        by_folder = answers.by_folder(model.card)
        truth = by_folder if any("/" in e.file.name and by_folder(e.file) for e in entries) else None
    batch = Batch(model, entries, find=model.card.knows_aircraft and not options.whole)
    with progress_bar() as show:
        found = batch.run(show)
    report = answers.report(batch, truth)
    if options.json:
        learned_from = library.learned_from(model.card)
        rows = [
            {"file": entry.file.location, **_described(answer, answer.digest in learned_from)}
            for entry, answer in zip(entries, found, strict=True)
        ]
        totals = report.totals
        score = {"accuracy": totals.accuracy, "images": totals.images, "correct": totals.correct} if totals else {}
        print_json({"model": model.card.name, **score, "photos": rows})
    elif options.csv:
        print(csv_text(report.table), end="")
        if report.totals:
            messages.print(str(report.totals))
    else:
        shares = report.table[answers.CONFIDENCE].map("{:.1%}".format, na_action="ignore")
        print_table(report.table.assign(**{answers.CONFIDENCE: shares}))
        if report.totals:
            print(f"\n{report.totals}")


def _described(answer: Answer, trained_on: bool) -> dict[str, object]:
    if not answer.guess:
        return {"error": answer.error}
    aircraft = [{"box": one.box, **_named(one.guess)} for one in answer.aircraft]
    return {**_named(answer.guess), "top": dict(answer.guess.top), "trained_on": trained_on, "aircraft": aircraft}


def _named(guess: Guess) -> dict[str, object]:
    return {"predicted": guess.predicted, "confidence": guess.confidence, "verdict": guess.verdict}
