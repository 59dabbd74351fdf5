"""The photos that someone means by a few paths, or by a handful of dropped files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import UserError
from .files import ZIP_SUFFIXES
from .listing import Entry, entry_at, is_clutter, list_files, printable, raw_twins


def photos_at(path: Path) -> list[Entry]:
    """The photo at a path, or all those in a folder or zip."""
    if _is_lone_file(path):
        return [entry_at(path)]
    if found := list_files(path).photos:
        return found
    raise UserError(f"There are no photos in {path}. Choose another folder.")


def without_clutter(entries: Sequence[Entry]) -> list[Entry]:
    """For files that were picked by selecting everything in a folder."""
    twins = {id(file) for file in raw_twins(entry.file for entry in entries)}
    return [
        entry
        for entry in entries
        if id(entry.file) not in twins and not any(map(is_clutter, entry.file.name.split("/")))
    ]


def photos_among(paths: Sequence[Path]) -> list[list[Entry]]:
    """For each path its photos, named with as many folders as it takes to tell them from the other paths'."""
    found = [photos_at(path) for path in paths]
    wanted = {id(entry) for entry in without_clutter([entry for entries in found for entry in entries])}
    folders = [path.parent if _is_lone_file(path) else path for path in paths]
    prefixes = _prefixes(set(folders))
    return [
        [replace(e, file=replace(e.file, name=prefixes[folder] + e.file.name)) for e in entries if id(e) in wanted]
        for folder, entries in zip(folders, found, strict=True)
    ]


def _prefixes(folders: set[Path]) -> dict[Path, str]:
    """The shortest ends of these paths that differ. A folder alone needs none."""
    ends, depth = dict.fromkeys(folders, ""), 0
    while alike := [end for end, count in Counter(ends.values()).items() if count > 1]:
        depth += 1
        longer = {folder: folder.parts[-depth:] for folder, end in ends.items() if end in alike}
        ends |= {folder: "".join(f"{part.strip('/')}/" for part in parts) for folder, parts in longer.items()}
    return {folder: printable(end) for folder, end in ends.items()}


def _is_lone_file(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() not in ZIP_SUFFIXES
