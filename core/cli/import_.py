"""planespotter import"""

import argparse

from core import words
from core.cli.terminal import progress_bar
from core.datasets.listing import resolve
from core.models.importing import import_model


def run(options: argparse.Namespace) -> None:
    file, classes = resolve(options.file), resolve(options.classes) if options.classes else None
    with progress_bar() as show:
        card = import_model(file, classes, show, options.name)
    print(f'Imported "{card.name}", which knows {words.listed(card.classes)}.')
