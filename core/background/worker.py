"""The process behind a job, and the only one that loads TensorFlow: `python -m core.background.worker JOB_FOLDER`."""

import sys
import traceback
from pathlib import Path
from typing import get_type_hints

from .. import lazy
from ..errors import DISK_FULL, JobFailure, UserError, explain
from ..storage import caches, workspace
from .jobs import Job, Kind, Reporter, State, Stopped, await_request

# Each takes a `request`, of the type that it declares, and a Reporter, and returns the result.
FUNCTIONS = {
    Kind.TRAIN: "training.run:train_job",
    Kind.AUDIT: "curation.audit:audit_job",
    Kind.PREPARE: "networks.readiness:prepare_job",
    Kind.EXPORT: "exchange.export:export_job",
    Kind.IMPORT: "exchange.importing:import_job",
    Kind.STAGES: "lessons.inside:stages_job",
    Kind.CIFAR: "datasets.cifar:fetch_job",
}


def work(job: Job) -> None:
    reporter = Reporter(job)
    try:
        try:
            run = lazy.resolve(FUNCTIONS[job.kind])
        finally:
            wanted = await_request(job)
        if wanted:
            workspace.sweep()
            caches.sweep()
            reporter.end(State.DONE, result=run(job.request(get_type_hints(run)["request"]), reporter))
    except Stopped:
        reporter.end(State.STOPPED, "Stopped before there was anything to keep.")
    except UserError as error:
        reporter.end(State.FAILED, str(error), is_mistake=not isinstance(error, JobFailure))
    except Exception as error:
        cause = explain(error)
        reporter.end(
            State.FAILED, cause if cause == DISK_FULL else f"{cause} The details are in {job.folder / 'log.txt'}."
        )
        traceback.print_exc()


if __name__ == "__main__":
    work(Job(Path(sys.argv[1])))
