"""The process behind a job, and the only one that loads TensorFlow: `python -m core.worker JOB_FOLDER`."""

import pkgutil
import sys
import traceback
from pathlib import Path

from core import workspace
from core.errors import DISK_FULL, JobFailure, UserError, explain
from core.jobs import Job, Reporter, Stopped, await_request

# Each takes the request and a Reporter, and returns the result. Named, so that a job imports only what it needs.
KINDS = {
    "train": "core.training.run:train_job",
    "look": "core.datasets.closer_look:look_job",
    "prepare": "core.recognition.readiness:prepare_job",
    "export": "core.models.export:export_job",
    "stages": "core.lessons.inside:stages_job",
    "cifar10": "core.datasets.cifar:fetch_job",
    "import": "core.models.importing:import_job",
}


def work(job: Job) -> None:
    reporter = Reporter(job)
    try:
        try:
            run = pkgutil.resolve_name(KINDS[job.kind])
        finally:
            wanted = await_request(job)
        if wanted:
            workspace.sweep()
            reporter.end("done", result=run(job.request, reporter))
    except Stopped:
        reporter.end("stopped", "Stopped before there was anything to keep.")
    except UserError as error:
        reporter.end("failed", str(error), is_mistake=not isinstance(error, JobFailure))
    except Exception as error:
        cause = explain(error)
        reporter.end("failed", cause if cause == DISK_FULL else f"{cause} The details are in {job.folder / 'log.txt'}.")
        traceback.print_exc()


if __name__ == "__main__":
    work(Job(Path(sys.argv[1])))
