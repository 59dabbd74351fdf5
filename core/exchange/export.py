"""A model as a file that works without our code, with its class names and a script that shows how."""

import re
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from filelock import FileLock

from ..background import jobs
from ..errors import UserError
from ..models import library
from ..models.card import Card
from ..progress import OnProgress
from ..storage import documents, workspace
from . import sharing, usage

HIDDEN = f"{workspace.DRAFTS}export"  # the folders that files are made in


@dataclass(frozen=True)
class Format:
    title: str
    purpose: str


@dataclass(frozen=True)
class Request:
    model: str
    target: Path
    with_photos: bool = False


FORMATS = {
    sharing.SUFFIX: Format("Planespotter", "For this app on another computer, with its results."),
    ".keras": Format("Keras", "For your own Python programs."),
    ".h5": Format("Keras H5", "For programs that ask for Keras's older kind of file."),
    ".tflite": Format("LiteRT", "For phones and the Raspberry Pi. Also called TensorFlow Lite."),
    ".onnx": Format("ONNX", "For C#, Java, JavaScript and other languages."),
}


def check_target(text: str | Path) -> Path:
    """Called before training, so that a typing slip does not come to light an hour later."""
    target = Path(text).expanduser().absolute()
    if target.suffix not in FORMATS:
        raise UserError(f"The output must end in {' or '.join(FORMATS)}, and {target.name} does not.")
    try:
        (probe := target.with_name(f".{workspace.new_id()}")).touch()  # tempfile would try for ever on Windows
        probe.unlink()
        writable = not target.is_dir()
    except OSError:
        writable = False
    if not writable:
        raise UserError(f"{target} cannot be written. Give a file name in a folder that exists and is yours.")
    return target


def export(model_id: str, target: Path, on_progress: OnProgress, with_photos: bool = False) -> list[Path]:
    """Returns the files written."""
    if with_photos and target.suffix != sharing.SUFFIX:
        raise UserError(f"Only a {sharing.SUFFIX} file can hold photos. Change the output's name, or leave them out.")
    with _made(Request(model_id, target, with_photos), on_progress) as files:
        return [workspace.retry_if_locked(partial(file.replace, target.with_name(file.name))) for file in files]


def download_file(card: Card, suffix: str, with_photos: bool) -> Path:
    """Where `make_download` leaves its one file."""
    name = f"{'with-photos' if with_photos else 'model'}{suffix}" if suffix == sharing.SUFFIX else f"{suffix[1:]}.zip"
    return library.exports(card.id) / name


def download_name(card: Card, ending: str) -> str:
    return (re.sub(r"[^\w-]+", "-", card.name).strip("-") or "model") + ending


def make_download(card: Card, suffix: str, with_photos: bool, on_progress: OnProgress) -> None:
    """The model may be renamed or deleted meanwhile."""
    target, name = download_file(card, suffix, with_photos), library.load(card.id).card.name
    with _made(Request(card.id, target.parent.with_name(f"model{suffix}"), with_photos), on_progress) as files:
        made = files[0] if suffix == sharing.SUFFIX else _zipped(files)
        target.parent.mkdir(exist_ok=True)
        workspace.retry_if_locked(partial(made.replace, target))
    if not library.folder(card.id).exists():
        workspace.discard(target.parent)
    elif suffix == sharing.SUFFIX and library.load(card.id).card.name != name:  # the one format that holds the name
        workspace.discard(target)
        make_download(card, suffix, with_photos, on_progress)


@contextmanager
def _made(request: Request, on_progress: OnProgress) -> Iterator[list[Path]]:
    """The files, in a hidden folder beside the target. A worker that outlives us can then replace nothing."""
    folder = request.target.with_name(f".{uuid.uuid4().hex[:8]}-export")
    try:
        folder.mkdir()
        written = jobs.run(jobs.Kind.EXPORT, replace(request, target=folder / request.target.name), on_progress)
        yield [Path(file) for file in written]
    finally:
        workspace.discard(folder)


def _zipped(files: list[Path]) -> Path:
    with workspace.atomic(target := files[0].with_suffix(".zip")) as draft, zipfile.ZipFile(draft, "w") as bundle:
        for file in files:
            bundle.write(file, file.name)
    return target


def export_job(request: Request, reporter: jobs.Reporter) -> list[str]:
    try:
        return _write(request, reporter)
    finally:
        if (folder := request.target.parent).match(HIDDEN) and not jobs.launcher_lives():
            workspace.discard(folder)  # its terminal was closed, so nobody else will


def _write(request: Request, reporter: jobs.Reporter) -> list[str]:
    model, target = library.load(request.model), request.target
    reporter.progress(f"Writing {target.name}", 0, 0)
    with workspace.atomic(target) as draft:
        if target.suffix == sharing.SUFFIX:
            sharing.write(model.card, draft, request.with_photos, reporter.progress)
            return [str(target)]
        from . import export_formats

        with FileLock(workspace.home("jobs") / "export.lock"):  # two at once could need more than a laptop's memory
            export_formats.write(model, draft, reporter.progress)
    names, script = (target.with_name(f"{target.stem}.{end}") for end in ("class_indices.json", "predict.py"))
    documents.write(names, {name: index for index, name in enumerate(model.card.classes)})
    script.write_text(usage.script(target, names), encoding="utf-8")
    return [str(target), str(names), str(script)]
