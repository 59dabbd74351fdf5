"""The part of the health check that needs networks. It is a job, and training later reuses all that it reads."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core import jobs, workspace
from core.datasets import record, similarity
from core.datasets.dataset import Dataset, open_dataset
from core.datasets.layouts import TEST
from core.datasets.split import Plan
from core.errors import UserError
from core.models.head import softmax
from core.recognition import features, readiness
from core.training.recipes import STANDARD

KIND = "look"
PLACE = [f"place{axis}" for axis in range(similarity.AXES)]


def start(dataset: Dataset) -> jobs.Job:
    return jobs.start(KIND, {"root": str(dataset.root), "plan": asdict(dataset.plan)})


def job_for(dataset: Dataset) -> jobs.Job | None:
    job = jobs.latest(KIND)
    return job if job and job.request["root"] == str(dataset.root) else None


def scores(root: Path) -> pd.DataFrame | None:
    """By example id: x, y, strangeness, PLACE and, outside the test part, judged_as, suggestion and doubt."""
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


def look_job(request: dict[str, Any], reporter: jobs.Reporter) -> None:
    show = reporter.progress_or_stop
    readiness.make_ready(STANDARD.frozen, show)
    dataset = open_dataset(Path(request["root"]), show, Plan(**request["plan"]))
    photos = pd.concat([dataset.examples, dataset.unlabelled], ignore_index=True)
    vectors, read = np.empty((0, 0), np.float16), np.zeros(len(photos), bool)
    for done, (row, vector) in enumerate(features.read(photos, STANDARD.frozen), 1):
        show("Reading the photos", done, len(photos))
        if vector is not None:
            vectors = vectors if vectors.size else np.zeros((len(photos), len(vector)), np.float16)
            vectors[row], read[row] = vector, True
    if read.sum() < 3:
        raise UserError("There are too few photos to compare. Add some more.")
    photos, vectors = photos[read].reset_index(drop=True), vectors[read]

    show("Drawing the map", 0, 0)
    places = similarity.places(vectors)
    table = pd.DataFrame(places, columns=PLACE).assign(
        id=photos["id"], strangeness=similarity.remoteness(vectors, photos["label"].to_numpy())
    )
    table[["x", "y"]] = similarity.flatten(places)
    show("Checking the labels", 0, 0)
    table = table.join(_doubts(photos, vectors, dataset.classes))
    with workspace.atomic(_file(dataset.root)) as draft:
        table.drop_duplicates("id").to_parquet(draft)


def _doubts(photos: pd.DataFrame, vectors: np.ndarray, classes: list[str]) -> pd.DataFrame:
    """`doubt` is the chance that a label is wrong, as heads that never saw the photo judge it."""
    from core.training import calibration, linear  # slow to import, and the page needs neither

    judged = photos[(photos["label"] != "") & (photos["split"] != TEST)]
    targets = pd.Index(classes).get_indexer(judged["label"])
    logits = linear.out_of_fold(vectors[judged.index], targets, judged["group"].to_numpy(), max(len(classes), 1))
    answered = ~np.isnan(logits).any(axis=1)
    logits, targets, judged = logits[answered], targets[answered], judged[answered]
    shares = softmax(logits * calibration.sharpening(logits, targets))
    own, rival = shares[np.arange(len(targets)), targets], shares.max(axis=1, initial=0)
    suggestions = [classes[index] for index in shares.argmax(axis=1)]
    return pd.DataFrame({"judged_as": judged["label"], "suggestion": suggestions, "doubt": (1 - own) * rival**0.25})


def _file(root: Path) -> Path:
    return record.folder(root) / "look.parquet"


@lru_cache(maxsize=2)
def _read(file: Path, modified: int) -> pd.DataFrame:
    return pd.read_parquet(file).set_index("id")
