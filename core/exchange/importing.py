"""Add a model from a file that a user brings."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from .. import words
from ..background import jobs
from ..datasets.layouts.layout import Readings
from ..errors import UserError
from ..media.files import File
from ..media.listing import is_folder, list_files, printable, visible
from ..models import library, ready_made
from ..models.card import Card
from ..models.model import Memory, Model
from ..progress import OnProgress
from ..storage import documents, workspace
from . import sharing

MAX_JSON = 1_000_000  # bytes


@dataclass(frozen=True)
class Request:
    file: Path
    called: str  # the name of the user's own file, of which `file` may be a copy
    classes: Path | None = None
    name: str = ""
    model_id: str = ""  # to give it, in place of a new one


def import_model(file: Path | File, classes: Path | File | None, on_progress: OnProgress, name: str = "") -> Card:
    """`classes` is for the classic script's files: its class_indices.json, or the dataset that it trained on."""
    with workspace.scratch() as folder:

        def on_disk(given: Path | File, stand_in: str) -> Path:
            if isinstance(given, Path):
                return given.absolute()
            assert isinstance(given.content, bytes)  # an upload, which may be larger than a photo is allowed to be
            (folder / stand_in).write_bytes(given.content)
            return folder / stand_in

        names = on_disk(classes, "class_indices.json") if classes else None
        return _imported(Request(on_disk(file, "upload"), printable(file.name), names, name), on_progress).card


def open_shared(file: Path, on_progress: OnProgress) -> Model:
    """A .planespotter file's model, hidden from the saved ones. The caller deletes its folder when done with it."""
    if not (file.is_file() and sharing.is_shared(file, file.suffix)):
        raise UserError(f"{file.name} is not a {sharing.SUFFIX} file. Import a Keras file first, with its class names.")
    hidden = f"{workspace.LOADED}{os.getpid()}-{workspace.new_id()}"
    return _imported(Request(file.absolute(), printable(file.name), model_id=hidden), on_progress)


def _imported(request: Request, on_progress: OnProgress) -> Model:
    if not request.file.is_file():
        raise UserError(f"{request.called} is not a file. Choose a .planespotter, .keras or .h5 file.")
    return library.load(jobs.run(jobs.Kind.IMPORT, request, on_progress))


def import_job(request: Request, reporter: jobs.Reporter) -> str:
    """Returns the new model's id."""
    called = PurePath(request.called)
    reporter.progress("Reading the model", 0, 0)
    if sharing.is_shared(request.file, called.suffix):
        return sharing.read(request.file, request.name, reporter.progress, request.model_id)
    return _import_classic(request.file, request.classes, request.name or called.stem, reporter.job.folder)


def class_names(source: Path, count: int) -> list[str]:
    """In the order of the model's outputs."""
    if source.is_dir() or source.suffix.lower() == ".zip":
        # Keras sorts by character code, with F15 before F4, and also counts a folder that is empty.
        order = Readings(list_files(source)).order
        names = sorted(next((one for one in order if len(one.classes) == count and one.trust), order[0]).classes)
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
        indices = documents.read(file, dict[str, int]) if file.stat().st_size <= MAX_JSON else None
        if indices is not None and sorted(indices.values()) == list(range(len(indices))):
            return [printable(name) for name in sorted(indices, key=indices.__getitem__)]
    except (OSError, ValueError, RecursionError):
        pass
    raise UserError(f'{file.name} must give each class its number, from 0 and with no gaps: {{"A10": 0, "F16": 1}}.')


def _import_classic(file: Path, classes_at: Path | None, name: str, scratch: Path) -> str:
    from . import keras_files

    saved = keras_files.read(file, scratch)
    if saved.name == keras_files.KERAS_NAME:
        raise UserError("This is an export for other programs. To move a model, export it as .planespotter instead.")
    from . import classic_script  # only now, so that a wrong file is refused without loading TensorFlow

    weights, head = classic_script.rebuilt(saved.layers)
    if not classes_at:
        raise UserError(
            "A Keras file holds no class names. Give its class_indices.json too, or the folder that it was trained "
            "on (with --classes on the command line)."
        )
    classes = class_names(classes_at, classic_script.class_count(saved.layers))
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
        knows_aircraft=ready_made.are_aircraft(classes),
        imported=now,
    )
    model, examples = Model(card, (own,), head, Memory(nothing, no_rows)), [*library.EXAMPLE_COLUMNS, "source"]
    try:
        return library.save(model, pd.DataFrame(columns=examples), no_rows, np.empty((0, len(classes)))).id
    finally:
        own.weights.unlink()
