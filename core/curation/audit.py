"""Look closer: the health checks that need networks. It is a job, and training later reuses all that it reads."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from ..background import jobs
from ..datasets import record
from ..datasets.dataset import Dataset, open_dataset
from ..datasets.layouts import TEST
from ..datasets.split import Plan
from ..embeddings import embedder
from ..embeddings.example import examples_in
from ..errors import UserError
from ..models.head import softmax
from ..networks import readiness
from ..storage import workspace
from ..training.recipes import STANDARD
from . import similarity

COMPONENTS = [f"place{axis}" for axis in range(similarity.AXES)]  # columns of the stored table


@dataclass(frozen=True)
class Request:
    root: Path
    plan: Plan


def start(dataset: Dataset) -> jobs.Job:
    return jobs.start(jobs.Kind.AUDIT, Request(dataset.root, dataset.plan))


def job_for(dataset: Dataset) -> jobs.Job | None:
    job = jobs.latest(jobs.Kind.AUDIT)
    return job if job and job.request(Request).root == dataset.root else None


def scores(root: Path) -> pd.DataFrame | None:
    """By example id: x, y, strangeness, COMPONENTS and, outside the test part, judged_as, suggestion and doubt."""
    file = _file(root)
    return _read(file, file.stat().st_mtime_ns) if file.exists() else None


def is_outdated(dataset: Dataset, found: pd.DataFrame | None) -> bool:
    if found is None:
        return True
    judged_as = dataset.examples["id"].map(found["judged_as"])
    relabelled = judged_as.notna() & (judged_as != dataset.examples["label"])
    return bool(
        relabelled.any() or not pd.concat([dataset.examples["id"], dataset.unlabelled["id"]]).isin(found.index).all()
    )


def audit_job(request: Request, reporter: jobs.Reporter) -> None:
    show = reporter.progress_or_stop
    readiness.make_ready(STANDARD.frozen, show)
    dataset = open_dataset(request.root, show, request.plan)
    photos = pd.concat([dataset.examples, dataset.unlabelled], ignore_index=True)
    vectors, read = np.empty((0, 0), np.float16), np.zeros(len(photos), bool)
    for done, (row, embedding) in enumerate(embedder.embed_all(examples_in(photos), STANDARD.frozen), 1):
        show("Reading the photos", done, len(photos))
        if embedding:
            vector = embedding.features()
            vectors = vectors if vectors.size else np.zeros((len(photos), len(vector)), np.float16)
            vectors[row], read[row] = vector, True
    if read.sum() < 3:
        raise UserError("There are too few photos to compare. Add some more.")
    photos, vectors = photos[read].reset_index(drop=True), vectors[read]

    show("Drawing the map", 0, 0)
    components = similarity.principal_components(vectors)
    table = pd.DataFrame(components, columns=COMPONENTS).assign(
        id=photos["id"], strangeness=similarity.remoteness(vectors, photos["label"].to_numpy())
    )
    table[["x", "y"]] = similarity.flatten(components)
    show("Checking the labels", 0, 0)
    table = table.join(_doubts(photos, vectors, dataset.classes))
    with workspace.atomic(_file(dataset.root)) as draft:
        table.drop_duplicates("id").to_parquet(draft)


def _doubts(photos: pd.DataFrame, vectors: np.ndarray, classes: list[str]) -> pd.DataFrame:
    """`doubt` is the chance that a label is wrong, as heads that never saw the photo judge it."""
    from ..training import calibration, linear  # slow to import, and the page needs neither

    judged = photos[(photos["label"] != "") & (photos["split"] != TEST)]
    targets = pd.Index(classes).get_indexer(judged["label"])
    logits = linear.out_of_fold(vectors[judged.index], targets, judged["group"].to_numpy(), max(len(classes), 1))
    answered = ~np.isnan(logits).any(axis=1)
    logits, targets, judged = logits[answered], targets[answered], judged[answered]
    shares = softmax(logits * calibration.inverse_temperature(logits, targets))
    as_filed, rival = shares[np.arange(len(targets)), targets], shares.max(axis=1, initial=0)
    suggestions = [classes[index] for index in shares.argmax(axis=1)]
    return pd.DataFrame(
        {"judged_as": judged["label"], "suggestion": suggestions, "doubt": (1 - as_filed) * rival**0.25}
    )


def _file(root: Path) -> Path:
    return record.folder(root) / "look.parquet"


@lru_cache(maxsize=2)
def _read(file: Path, modified: int) -> pd.DataFrame:
    return pd.read_parquet(file).set_index("id")
