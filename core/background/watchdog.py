"""For a worker, round C code that a damaged file can hang, crash, or send after gigabytes."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from ..storage import documents
from .jobs import CAUSE


@contextmanager
def limits(job_folder: Path, seconds: float, more_bytes: int, cause: str) -> Iterator[None]:
    """The process ends if the block takes too long, and however it dies in there, its job fails with `cause`."""
    with ExitStack() as undo:
        documents.write(job_folder / CAUSE, cause)
        undo.callback((job_folder / CAUSE).unlink)
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        undo.callback(faulthandler.cancel_dump_traceback_later)
        if sys.platform == "linux":  # the others have no such limit that can be lifted again
            process = psutil.Process()
            soft, hard = process.rlimit(psutil.RLIMIT_DATA)
            if soft == psutil.RLIM_INFINITY:
                process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + more_bytes, hard))
                undo.callback(process.rlimit, psutil.RLIMIT_DATA, (soft, hard))
        yield
