"""Kill the training worker at chosen moments, and check all that was on disk."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil

from core.background import jobs
from core.curation import edits
from core.datasets import record
from core.datasets.dataset import open_dataset
from core.embeddings import embedder
from core.embeddings.embedding import embed_image
from core.embeddings.example import examples_in
from core.models import library
from core.progress import quietly
from core.storage import workspace
from core.training.recipes import QUICK
from core.training.start import start_training
from tests.support.pictures import write_classes

MAX_MISSED = 20
WRITING = {"saving the model": f"models/{workspace.DRAFTS}", "writing the embeddings": "read/embeddings-*-journal"}


def worker_of(job: jobs.Job) -> psutil.Process:
    return psutil.Process(int((job.folder / "pid").read_bytes()))


def kills(root: Path, moments: Iterable[float | str]) -> Iterator[tuple[float | str, str]]:
    """A moment is a share of a whole run, or a key of WRITING. Yields each with what the run was doing then."""
    edits.rename_class(open_dataset(write_classes(root, {"a": 20, "b": 20, "c": 20})), "a", "edited")
    job = _under_way(root)
    started = time.monotonic()
    job.wait(quietly)
    whole = time.monotonic() - started
    waiting, number, missed = list(moments), 0, 0
    while waiting:
        moment, number = waiting[0], number + 1
        for old in root.glob("*/*.jpg"):
            old.unlink()
        write_classes(root, {"a": 20, "b": 20, "c": 20}, first_seed=10_000 * number)  # so that there is work to do
        precious = [*workspace.home("models").glob("[!.]*/*"), record.folder(root) / "decisions.json"]
        before = {file: file.read_bytes() for file in precious}
        pattern = WRITING[moment] if isinstance(moment, str) else "nothing"
        earlier, job = set(workspace.home().glob(pattern)), _under_way(root)
        worker, began = worker_of(job), time.time()
        if isinstance(moment, float):
            time.sleep(moment * whole)
        else:
            while set(workspace.home().glob(pattern)) <= earlier and worker.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.0002)
        doing = job.status().message if isinstance(moment, float) else moment
        with suppress(psutil.NoSuchProcess):
            worker.kill()
        *_, last = job.watch()
        assert last.state == "done" or last.message == jobs.KILLED, last.message
        assert {file: file.read_bytes() for file in precious} == before
        _check_models()
        _check_embeddings(root)
        if last.state == "failed":
            yield waiting.pop(0), doing
        else:  # it ended first, so try that moment again
            whole = min(0.9 * whole, (job.folder / "events.jsonl").stat().st_mtime - began)
            missed += 1
            assert missed < MAX_MISSED


def _under_way(root: Path) -> jobs.Job:
    """Until it reports, a worker is only loading its libraries."""
    job = start_training(open_dataset(root), QUICK.defaults)
    next(status for status in job.watch() if status != jobs.Status())
    return job


def _check_models() -> None:
    for folder in workspace.home("models").glob("[!.]*/"):
        card = library.load(folder.name).card
        assert card.training and len(library.test_answers(card.id)[0]) == card.training.tested
        assert len(library.examples(card.id))


def _check_embeddings(root: Path) -> None:
    for file in workspace.home("read").glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    examples = examples_in(open_dataset(root).examples)
    with embedder.open_embedder(QUICK.frozen) as opened:
        for example, cached in zip(examples, opened.cached(examples), strict=True):
            if cached:
                assert np.allclose(cached.features(), embed_image(example.image(), QUICK.frozen).features(), atol=0.01)
