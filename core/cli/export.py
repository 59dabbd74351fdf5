"""planespotter export"""

import argparse

from .. import api


def run(options: argparse.Namespace) -> None:
    print(*api.load(options.name).export(options.output, with_photos=options.with_photos), sep="\n")
