"""The disk space that the app uses, and how to free what can be made again."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..background import jobs
from ..errors import UserError
from ..storage import store, workspace


@dataclass(frozen=True)
class Use:
    title: str
    remark: str
    folders: tuple[Path, ...]
    can_be_freed: bool = True

    @property
    def size(self) -> int:
        return size_of(self.folders)


def uses() -> list[Use]:
    home, cache = workspace.home, workspace.cache
    return [
        Use("Your models", "To free this, delete models one by one.", (home("models"),), can_be_freed=False),
        Use("Exports", "Copies that were made for downloading. Your downloads stay.", (home("exports"),)),
        Use(
            "What was read from photos",
            "Makes training again take seconds. Without it, each photo is read once more.",
            (home(store.FOLDER),),
        ),
        Use(
            "Downloaded networks",
            "Models need these, so they are downloaded again at the next use. That takes the internet.",
            (cache("weights"), cache("networks")),
        ),
        Use(
            "Datasets and run logs",
            "Built-in sets, photos that you added in the app, and each dataset's split and changes. "
            "A dropped dataset can be deleted on the Photos page.",
            (home("built-in"), home("own"), home("datasets"), home("jobs")),
            can_be_freed=False,
        ),
    ]


def size_of(folders: Iterable[Path]) -> int:
    total = 0
    for file in (file for folder in folders for file in folder.rglob("*")):
        with suppress(OSError):  # it may go while we count
            total += file.lstat().st_size if file.is_file() else 0
    return total


def free(use: Use) -> None:
    if any((job := jobs.latest(kind)) and job.is_running() for kind in jobs.Kind):
        raise UserError("The app is at work and may need these files. Try again when it has finished.")
    for folder in use.folders if use.can_be_freed else ():
        shutil.rmtree(folder, ignore_errors=True)
