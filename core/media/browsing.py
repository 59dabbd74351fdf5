"""Where a person browsing for photos would look."""

from pathlib import Path

import platformdirs
import psutil

from .files import ZIP_SUFFIXES
from .listing import is_folder, printable, visible

REMOVABLE = ("/media/", "/mnt/", "/run/media/", "/Volumes/")


def starting_points() -> dict[str, Path]:
    usual = {
        "Home": Path.home(),
        "Pictures": platformdirs.user_pictures_path(),
        "Downloads": platformdirs.user_downloads_path(),
        "Desktop": platformdirs.user_desktop_path(),
    }
    mounts = [Path(disk.mountpoint) for disk in psutil.disk_partitions()]
    drives = {path.name or path.drive: path for path in mounts if path.drive or str(path).startswith(REMOVABLE)}
    return {
        name: path for name, path in usual.items() if path.is_dir() and (name == "Home" or path != Path.home())
    } | drives


def inside(folder: Path) -> list[Path]:
    """Its folders and zips."""
    return [
        Path(entry.path) for entry in visible(folder) if is_folder(entry) or entry.name.lower().endswith(ZIP_SUFFIXES)
    ]


def shown_name(path: Path) -> str:
    return printable(path.name)
