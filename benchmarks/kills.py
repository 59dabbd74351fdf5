"""Kill the training worker at seeded random moments, on tiny networks, and check all that was on disk."""

import os
import sys
from random import Random
from unittest import mock

from benchmarks.harness import heading, row, temporary_home
from core.background import jobs
from core.models import library
from core.progress import quietly
from core.training.start import resume
from tests.support.kills import WRITING, kills

MOMENTS = 30


def main() -> None:
    from tests.support import tiny_networks

    random = Random(0)
    moments: list[float | str] = [*(random.random() for _ in range(MOMENTS)), *WRITING, *WRITING]
    with temporary_home() as home, mock.patch.dict(os.environ, PLANESPOTTER_CACHE=str(home / "cache")):
        tiny_networks.install()
        heading("Moment", "Killed while")
        for moment, doing in kills(home / "photos", moments):
            row(f"{moment:.0%}" if isinstance(moment, float) else "aimed", doing)
        last = jobs.latest(jobs.Kind.TRAIN)
        assert last and library.load(resume(last).wait(quietly)).card.classes == ["b", "c", "edited"]
    print("No model, edit or cached embedding was damaged.", file=sys.stderr)


if __name__ == "__main__":
    main()
