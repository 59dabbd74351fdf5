"""Datasets that the app can supply by name."""

from functools import cache
from pathlib import Path

from filelock import FileLock

from ..media import photos
from ..media.files import ZIP_SUFFIXES, File
from ..media.listing import resolve
from ..progress import OnProgress, quietly
from ..storage import workspace
from . import cifar, managed, record

PRACTICE = "practice"
NAMES = (PRACTICE, cifar.NAME)
SAMPLES = (("F16", 41), ("Spitfire", 42), ("B747", 42), ("A10", 41))  # type and seed


def locate(text: str, on_progress: OnProgress = quietly) -> Path:
    """The folder or zip for a path, or for the name of a built-in set, which is made if need be."""
    if text == cifar.NAME:
        return cifar.fetched(on_progress)
    if text != PRACTICE:
        return resolve(text)
    folder = _practice_folder()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            from .. import practice  # slow to import, and needed once

            with workspace.atomic(folder) as draft:
                practice.write_set(draft, lambda done, total: on_progress("Drawing the practice set", done, total))
    return folder / "photos"


def is_practice(root: Path) -> bool:
    return root == _practice_folder() / "photos"


def name_or_path(root: Path) -> str:
    """What `locate` finds it by."""
    return PRACTICE if is_practice(root) else str(root)


def title(root: Path) -> str:
    if given := record.title(root):
        return given
    if root == managed.corrections():
        return managed.CORRECTIONS
    return "Practice set" if is_practice(root) else root.stem if root.suffix.lower() in ZIP_SUFFIXES else root.name


def practice_spares() -> Path:
    """A folder per class of drawings that are in no split. It exists once the practice set does."""
    return _practice_folder() / "spare"


@cache
def samples() -> list[File]:
    """A few drawings to try at once, without the wait for the whole practice set."""
    from .. import practice

    drawings = (practice.draw(aircraft, seed, flattering=True) for aircraft, seed in SAMPLES)
    return [File(f"Drawing {n}.jpg", photos.jpeg(drawing, max(drawing.size))) for n, drawing in enumerate(drawings, 1)]


def _practice_folder() -> Path:
    return workspace.home("built-in").resolve() / PRACTICE
