"""planespotter export"""

import argparse

from core.cli.terminal import progress_bar
from core.models import export, library


def run(options: argparse.Namespace) -> None:
    card, target = library.find(options.name), export.check_target(options.output)
    with progress_bar() as show:
        written = export.export(card.id, target, show, options.with_photos)
    print(*written, sep="\n")
