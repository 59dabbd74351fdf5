"""Which files are in a folder or a zip, without reading them."""

import hashlib
import os
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import urlparse
from urllib.request import url2pathname
from zipfile import ZipInfo

from ..errors import UserError
from . import photos
from .files import ZIP_FAULTS, File, open_zip

MAX_PHOTOS = 500_000
MAX_ENTRIES = 2 * MAX_PHOTOS + 10_000  # room for a label file beside each photo
CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "@eadir", "__pycache__"})
NEVER_PHOTOS = frozenset(".txt .csv .tsv .xml .json .yaml .yml .xlsx .md .xmp .pdf .zip .mp4 .mov .py".split())
ZIP_ENCRYPTED, ZIP_UTF8 = 0x1, 0x800  # flag bits

Found = tuple[str, str, str, str]  # name, path, name in a zip, and stamp, which is "" for a folder


@dataclass(frozen=True)
class Entry:
    file: File
    stamp: str  # changes when the file does

    @property
    def cache_key(self) -> str:
        return self.file.digest() if self.file.in_memory else f"{self.stamp} {self.file.location!a}"


@dataclass(frozen=True)
class Listing:
    root: Path
    photos: list[Entry]  # sorted by name; includes what only claims to be a photo, so that it can be reported
    others: list[Entry]  # label files and the like
    folders: list[str]


def resolve(text: str) -> Path:
    """The path that a person means by what they typed or pasted."""
    typed = text.strip()
    if not typed:
        raise UserError("No path was given. Choose a folder of photos.")
    unquoted = typed.strip("\"'“”‘’").strip()
    if unquoted.startswith("file://"):
        unquoted = url2pathname(urlparse(unquoted).path)
    # A folder dragged onto a terminal arrives with its spaces escaped.
    for spelling in (text, unquoted, unquoted.replace("\\ ", " ")):
        for form in (spelling, unicodedata.normalize("NFC", spelling), unicodedata.normalize("NFD", spelling)):
            if os.path.exists(path := os.path.expanduser(form)):  # noqa: PTH110, PTH111 (these two never raise)
                return Path(path).resolve()
    raise UserError(f"There is nothing at {unquoted}. Check the spelling, and that its drive is connected.")


def fingerprint(root: Path) -> str:
    """Changes when any file comes, goes or changes. Far quicker than listing them."""
    return hashlib.sha256(" ".join(f"{name} {stamp}" for name, _, _, stamp in _contents(root)).encode()).hexdigest()


def list_files(root: Path) -> Listing:
    contents = _contents(root)
    entries = [Entry(File(name, Path(path), member), stamp) for name, path, member, stamp in contents if stamp]
    folders = [name for name, _, _, stamp in contents if not stamp]
    entries.sort(key=lambda entry: entry.file.name)
    twins = {id(file) for file in raw_twins(entry.file for entry in entries)}
    listing = Listing(root, [], [], sorted(folders))
    for entry in entries:
        is_photo = id(entry.file) not in twins and _is_photo(entry.file)
        (listing.photos if is_photo else listing.others).append(entry)
    return listing


def entry_at(path: Path) -> Entry:
    return Entry(File(printable(path.name), path), _stamp(path))


def raw_twins(files: Iterable[File]) -> list[File]:
    """The camera RAW files that lie beside an ordinary photo of the same name."""
    raw, developed = [], set()
    for file in files:
        if (suffix := file.suffix) in photos.RAW_SUFFIXES:
            raw.append(file)
        elif suffix in photos.SUFFIXES:
            developed.add(file.name.rpartition(".")[0].lower())
    return [file for file in raw if file.name.rpartition(".")[0].lower() in developed]


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER


def _is_photo(file: File) -> bool:
    if (suffix := file.suffix) in photos.SUFFIXES or suffix in photos.RAW_SUFFIXES:
        return True
    return suffix not in NEVER_PHOTOS and photos.looks_like_photo(file)


def _contents(root: Path) -> list[Found]:
    if root in (Path(root.anchor), Path.home(), Path.home().parent):
        raise UserError(f"{root} holds far more than one set of photos. Choose the folder that the photos are in.")
    contents, claimed = [], 0
    for found in _walk(root) if root.is_dir() else _unzipped(root):
        contents.append(found)
        claimed += found[0][found[0].rfind(".") :].lower() in photos.SUFFIXES
        if claimed > MAX_PHOTOS or len(contents) > MAX_ENTRIES:
            raise UserError(f"{root} holds over {MAX_PHOTOS:,} photos or files. Choose a smaller folder inside it.")
    return contents


def _walk(root: Path) -> Iterator[Found]:
    """Links are followed, except back to where we have come from."""
    if not os.access(root, os.R_OK | os.X_OK):
        raise UserError(f"You are not allowed to read {root}. Copy the photos to a folder of your own.")
    waiting, linked = [(root, "", root)], set()
    while waiting:
        folder, prefix, real = waiting.pop()
        for entry in visible(folder):
            name = prefix + printable(entry.name)
            if is_folder(entry):
                target = Path(entry.path).resolve() if entry.is_symlink() else real / entry.name
                if entry.is_symlink():
                    if target in linked or real.is_relative_to(target) or target.is_relative_to(root):
                        continue
                    linked.add(target)
                waiting.append((Path(entry.path), f"{name}/", target))
                yield name, entry.path, "", ""
            elif stamp := _stamp(entry):
                yield name, entry.path, "", stamp


def visible(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((entry for entry in entries if not is_clutter(entry.name)), key=lambda e: e.name.lower())
    except OSError:
        return []


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that points at itself
        return False


def _stamp(entry: os.DirEntry[str] | Path) -> str:
    """Empty for what is no ordinary file, such as a pipe, which would block whoever opened it."""
    try:
        stat = entry.stat()
        return f"{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}" if entry.is_file() else ""
    except OSError:
        return "missing"


def _unzipped(path: Path) -> Iterator[Found]:
    if path.suffix.lower() != ".zip":
        raise UserError(f"{path.name} is a single file. Choose the folder, or the zip, that holds the photos.")
    try:
        members = open_zip(path).infolist()
    except (*ZIP_FAULTS, OSError) as error:
        raise UserError(f"{path.name} is cut off or is not a zip. Download or copy it again.") from error
    for member in members:
        name = PurePosixPath(printable(_zip_name(member)).replace("\\", "/"))
        if ".." in name.parts or PureWindowsPath(name).anchor:
            raise UserError(f"{path.name} has a name that points outside the zip ({name}). Zip the photos afresh.")
        if member.flag_bits & ZIP_ENCRYPTED:
            raise UserError(f"{path.name} has a password. Unzip it yourself, then choose the folder.")
        if name.parts and not any(is_clutter(part) for part in name.parts):
            yield str(name), str(path), member.filename, "" if member.is_dir() else f"{member.file_size}-{member.CRC}"


def _zip_name(member: ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and Python then reads them as the format's old code page."""
    if member.flag_bits & ZIP_UTF8:
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def printable(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
