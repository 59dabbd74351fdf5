"""Each recipe on one dataset, beside two baselines from the same go: `python -m benchmarks.recipes DATASET`."""

import argparse
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import PeakMemory, command, heading, printed_by, row, temporary_home, with_margin
from core.datasets import builtin
from core.models import library
from core.networks import readiness
from core.networks.published import NETWORKS
from core.progress import quietly
from core.reports.results import Score
from core.training.recipes import CLASSIC, RECIPES

TEACHABLE = "teachable-machine"


@dataclass(frozen=True)
class Run:
    score: Score
    seconds: float  # from the command to the saved model
    gigabytes: float
    remark: str = ""


def measure(dataset: object, method: str, classic_epochs: int) -> Run:
    """In a workspace of its own, so that nothing has been read."""
    epochs = ["--epochs", classic_epochs] if method == CLASSIC.key else []
    with temporary_home():
        started = time.monotonic()
        with PeakMemory() as memory:
            if method == TEACHABLE:
                printed = printed_by("benchmarks.teachable", dataset)
            else:
                printed = command("train", "--dataset", dataset, "--recipe", method, *epochs)
        taken, remark = time.monotonic() - started, ""
        if epochs and (run := library.find(printed["name"]).training):
            done, left = len(run.history), CLASSIC.defaults.epochs - classic_epochs
            if done < classic_epochs:
                remark = f"stopped itself after {done} epochs"
            elif left > 0:
                remark = f"{done} epochs in {taken:,.0f} s; time extrapolated to {CLASSIC.defaults.epochs}"
                taken += left * max(0, taken - CLASSIC.seconds_fixed) / done  # start-up and testing count once
    measured = Run(Score(printed["right"], printed["tested"]), taken, memory.gigabytes, remark)
    print(method, measured, file=sys.stderr)  # the table may be an hour away
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("--only", nargs="+", choices=[*RECIPES, TEACHABLE], default=[*RECIPES, TEACHABLE])
    parser.add_argument("--classic-epochs", type=int, default=CLASSIC.defaults.epochs)
    options = parser.parse_args()
    dataset = options.dataset if options.dataset in builtin.NAMES else Path(options.dataset).resolve()
    readiness.make_ready(NETWORKS.values(), quietly)
    runs = {method: measure(dataset, method, options.classic_epochs) for method in options.only}
    classic, teachable = runs.get(CLASSIC.key), runs.get(TEACHABLE)
    heading("Method", "Right", "Time", "Memory", "Speed against `classic`", "Errors against Teachable Machine")
    for method, run in runs.items():
        errors = (
            f"{(1 - run.score.share) / (1 - teachable.score.share):.2f}×"
            if teachable and teachable.score.share < 1
            else ""
        )
        row(
            f"`{method}`" + f" ({run.remark})" * bool(run.remark),
            with_margin(run.score),
            f"{run.seconds:,.0f} s",
            f"{run.gigabytes:.1f} GB",
            f"{classic.seconds / run.seconds:.0f}×" if classic else "",
            errors,
        )


if __name__ == "__main__":
    main()
