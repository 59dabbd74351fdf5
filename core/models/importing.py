"""Add a model from a file that a user brings."""

import json
from datetime import datetime
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from core import jobs, words, workspace
from core.datasets.layouts import read_layout
from core.datasets.listing import is_folder, list_files, printable, visible
from core.errors import UserError
from core.files import File
from core.models import library, ready_made, sharing
from core.models.card import Card
from core.models.export import KERAS_NAME
from core.models.model import Memory, Model
from core.progress import OnProgress

MAX_JSON = 1_000_000  # bytes


def import_model(file: Path | File, classes: Path | File | None, on_progress: OnProgress, name: str = "") -> Card:
    """`classes` is for the classic script's files: its class_indices.json, or the dataset that it trained on."""
    if isinstance(file, Path) and not file.is_file():
        raise UserError(f"{file.name} is not a file. Choose a .planespotter, .keras or .h5 file.")
    with workspace.scratch() as folder:

        def on_disk(given: Path | File | None, stand_in: str) -> str:
            if not isinstance(given, File):
                return str(given.absolute()) if given else ""
            assert isinstance(given.content, bytes)  # an upload, which may be larger than a photo is allowed to be
            (folder / stand_in).write_bytes(given.content)
            return str(folder / stand_in)

        request = {"file": on_disk(file, "upload"), "classes": on_disk(classes, "class_indices.json")}
        request |= {"called": printable(file.name), "name": name}
        return library.load(jobs.start("import", request).wait(on_progress)).card


def import_job(request: dict[str, str], reporter: jobs.Reporter) -> str:
    """Returns the new model's id."""
    file, called = Path(request["file"]), PurePath(request["called"])
    reporter.progress("Reading the model", 0, 0)
    if sharing.is_shared(file, called.suffix):
        return sharing.read(file, request["name"], reporter.progress)
    return _import_classic(file, request["classes"], request["name"] or called.stem, reporter.job.folder)


def class_names(source: Path, count: int) -> list[str]:
    """In the order of the model's outputs."""
    if source.is_dir() or source.suffix.lower() == ".zip":
        # Keras sorts by character code, with F15 before F4, and also counts a folder that is empty.
        names = sorted({example.label for example in read_layout(list_files(source)).examples})
        folders = sorted(printable(entry.name) for entry in visible(source) if is_folder(entry))
        names = folders if len(names) != count and set(names) <= set(folders) else names
    else:
        names = _from_indices(source)
    if len(names) != count:
        raise UserError(
            f"The model has {count:,} classes, but {source.name} has {len(names):,}. "
            "Give the class names that it was trained with."
        )
    return names


def _from_indices(file: Path) -> list[str]:
    try:
        indices = json.loads(file.read_bytes()) if file.stat().st_size <= MAX_JSON else None
        if isinstance(indices, dict) and sorted(indices.values()) == list(range(len(indices))):
            return [printable(name) for name in sorted(indices, key=indices.__getitem__)]
    except (OSError, ValueError, TypeError, RecursionError):
        pass
    raise UserError(f'{file.name} must give each class its number, from 0 and with no gaps: {{"A10": 0, "F16": 1}}.')


def _import_classic(file: Path, classes_at: str, name: str, scratch: Path) -> str:
    from core.models import keras_files

    saved = keras_files.read(file, scratch)
    if saved.name == KERAS_NAME:
        raise UserError("This is an export for other programs. To move a model, export it as .planespotter instead.")
    from core.models import classic_script  # only now, so that a wrong file is refused without loading TensorFlow

    weights, head = classic_script.rebuilt(saved.layers)
    if not classes_at:
        raise UserError(
            "A Keras file holds no class names. Give its class_indices.json too, or the folder that it was trained "
            "on (with --classes on the command line)."
        )
    classes = class_names(Path(classes_at), classic_script.class_count(saved.layers))
    own = library.own_network(classic_script.ARCHITECTURE, weights, scratch / library.NETWORK)
    now, nothing, no_rows = (
        datetime.now().astimezone().isoformat(timespec="seconds"),
        np.empty((0, 0)),
        np.empty(0, int),
    )
    card = Card(
        id=workspace.new_id(),
        name=words.tidy(name)[: words.MAX_NAME] or "Imported model",
        created=now,
        classes=classes,
        networks=[],
        own_network=own.architecture,
        own_digest=own.digest,
        knows_aircraft=ready_made.are_aircraft(classes, [], nothing),
        imported=now,
    )
    model, examples = Model(card, (own,), head, Memory(nothing, no_rows)), [*library.EXAMPLE_COLUMNS, "source"]
    try:
        return library.save(model, pd.DataFrame(columns=examples), no_rows, np.empty((0, len(classes)))).id
    finally:
        own.weights.unlink()
