"""planespotter import"""

import argparse

from .. import words
from ..api.display import progress_bar
from ..exchange.importing import import_model
from ..media.listing import resolve


def run(options: argparse.Namespace) -> None:
    file, classes = resolve(options.file), resolve(options.classes) if options.classes else None
    with progress_bar() as show:
        card = import_model(file, classes, show, options.name)
    print(f'Imported "{card.name}", which knows {words.listed(card.classes)}.')
