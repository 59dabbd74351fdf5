"""planespotter train"""

import argparse
import time

from .. import api, words
from ..errors import UserError
from ..exchange import export
from ..training.start import TooLittleMemory
from .terminal import print_json

PASSED_ON = ("recipe", "name", "reading", "label_column", "epochs", "batch_size", "learning_rate", "seed", "minutes")


def run(options: argparse.Namespace) -> None:
    started = time.monotonic()
    target = export.check_target(options.output) if options.output else None
    try:
        model = api.train(options.dataset, **{name: getattr(options, name) for name in PASSED_ON})
    except TooLittleMemory as lack:
        advice = f" Run it again with --batch_size {lack.batch_that_fits}." if lack.batch_that_fits else ""
        raise UserError(f"{lack}{advice}") from None
    if target:
        model.export(target)
    training, seconds = model.card.training, round(time.monotonic() - started, 1)
    assert training
    if options.json:
        score = {"test_accuracy": model.test_accuracy, "right": training.right, "tested": training.tested}
        print_json({"name": model.name, "classes": model.classes, "seconds": seconds, **score})
    else:
        print(f'Saved "{model.name}" after {words.duration(seconds)}. {training.score_sentence}')
