"""Which files are in a folder or a zip, without reading them."""

import hashlib
import os
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote, urlparse
from urllib.request import url2pathname
from zipfile import ZipInfo

from ..errors import UserError
from . import photos
from .files import ZIP_FAULTS, ZIP_SUFFIXES, File, open_zip

MAX_PHOTOS = 500_000
MAX_ENTRIES = 2 * MAX_PHOTOS + 10_000  # room for a label file beside each photo
CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "@eadir", "__pycache__"})
NEVER_PHOTOS = frozenset(".txt .csv .tsv .xml .json .yaml .yml .xlsx .md .xmp .pdf .zip .mp4 .mov .py".split())
ZIP_ENCRYPTED, ZIP_UTF8 = 0x1, 0x800  # flag bits

LIBRARIES = (
    ".photoslibrary",
    ".photolibrary",
    ".migratedphotolibrary",
    ".aplibrary",
    ".lrdata",
    ".lrlibrary",
    ".cocatalog",
)
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
DEFLATE64 = 9
ILLEGIBLE = "\ufffd"  # starts a name in a zip whose encoding is unknown
NOT_ON_WINDOWS_DISK, NOT_ON_MAC_DISK = 0x441000, 0x40000000  # a file's attributes: offline or recalled; dataless
LIBRARY = "It is a photo manager's library. Export the photos from that program."
IN_THE_CLOUD = "It is not downloaded from the cloud, so what it is cannot be told. Download it if it is a photo."


class Found(NamedTuple):
    name: str
    path: str
    member: str = ""  # its name in a zip
    stamp: str = ""  # none for a folder
    problem: str = ""  # why it is not looked into


@dataclass(frozen=True)
class Entry:
    file: File
    stamp: str  # changes when the file does

    @property
    def size(self) -> str:
        """Equal for files of one size."""
        return self.stamp.partition("-")[0]

    @property
    def cache_key(self) -> str:
        return self.file.digest() if self.file.in_memory else f"{self.stamp} {self.file.location!a}"


@dataclass(frozen=True)
class Listing:
    root: Path
    photos: list[Entry]  # sorted by name; includes what only claims to be a photo, so that it can be reported
    others: list[Entry]  # label files and the like
    folders: list[str]
    unusable: list[tuple[File, str]]  # what is not looked into, and why; a folder's name ends in a slash
    has_illegible_names: bool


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
    return hashlib.sha256(" ".join(f"{f.name} {f.stamp}{f.problem}" for f in _contents(root)).encode()).hexdigest()


def list_files(root: Path) -> Listing:
    contents = _contents(root)
    entries = [Entry(File(one.name, Path(one.path), one.member), one.stamp) for one in contents if one.stamp]
    folders = sorted(one.name for one in contents if not one.stamp and not one.problem)
    unusable = [(File(one.name, Path(one.path), one.member), one.problem) for one in contents if one.problem]
    entries.sort(key=lambda entry: entry.file.name)
    twins = {id(file) for file in raw_twins(entry.file for entry in entries)}
    listing = Listing(root, [], [], folders, unusable, any(one.member and ILLEGIBLE in one.name for one in contents))
    for entry in entries:
        if (suffix := entry.file.suffix) in photos.SUFFIXES or suffix in photos.RAW_SUFFIXES:
            (listing.others if id(entry.file) in twins else listing.photos).append(entry)
        elif suffix in NEVER_PHOTOS:
            listing.others.append(entry)
        elif _is_placeholder(entry.file):  # opening it would download it, and it may be a film
            unusable.append((entry.file, IN_THE_CLOUD))
        elif not entry.file.member and not os.access(entry.file.location, os.R_OK):
            unusable.append((entry.file, "You are not allowed to read it."))
        else:
            (listing.photos if photos.looks_like_photo(entry.file) else listing.others).append(entry)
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
    return name.startswith((".", "~$")) or name.lower() in CLUTTER


def _is_placeholder(file: File) -> bool:
    try:
        stat = os.stat(file.location)  # noqa: PTH116 (it may be inside a zip)
    except OSError:
        return False
    on_windows = getattr(stat, "st_file_attributes", 0) & NOT_ON_WINDOWS_DISK
    takes_no_room = getattr(stat, "st_blocks", 1) == 0 and stat.st_size > 4096
    return bool(on_windows or getattr(stat, "st_flags", 0) & NOT_ON_MAC_DISK or takes_no_room)


def _contents(root: Path) -> list[Found]:
    if root in (Path(root.anchor), Path.home(), Path.home().parent):
        raise UserError(f"{root} holds far more than one set of photos. Choose the folder that the photos are in.")
    contents, claimed = [], 0
    for found in _walk(root) if root.is_dir() else _unzipped(root):
        contents.append(found)
        claimed += found.name[found.name.rfind(".") :].lower() in photos.SUFFIXES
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
        try:
            entries = _entries(folder)
        except OSError as error:
            yield Found(prefix, str(folder), problem=f"This folder could not be opened: {error.strerror}.")
            continue
        for entry in entries:
            name = prefix + printable(entry.name)
            if stub := re.fullmatch(r"\.(.+)\.icloud", entry.name):
                yield Found(prefix + printable(stub[1]), entry.path, problem="It is in iCloud. Download it first.")
            elif is_clutter(entry.name):
                continue
            elif not is_folder(entry):
                stamp = _stamp(entry)
                yield Found(name, entry.path, "", stamp) if stamp else Found(name, entry.path, problem=_no_file(entry))
            elif name.lower().endswith(LIBRARIES):
                yield Found(f"{name}/", entry.path, problem=LIBRARY)
            else:
                target = Path(entry.path).resolve() if entry.is_symlink() else real / entry.name
                if entry.is_symlink():
                    if target in linked or real.is_relative_to(target) or target.is_relative_to(root):
                        yield Found(name, entry.path, problem="It is a link to photos that are read already.")
                        continue
                    linked.add(target)
                waiting.append((Path(entry.path), f"{name}/", target))
                yield Found(name, entry.path)


def _no_file(entry: os.DirEntry[str]) -> str:
    if entry.is_symlink() and not os.path.exists(entry.path):  # noqa: PTH110 (never raises)
        return "It is a link to something that is not there. Is its drive connected?"
    return "It is not an ordinary file, or it cannot be opened."


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name.lower())


def visible(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return [entry for entry in _entries(folder) if not is_clutter(entry.name)]
    except OSError:
        return []


def is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that points at itself
        return False


def _stamp(entry: os.DirEntry[str] | Path) -> str:
    """Empty for what is gone or is no ordinary file, such as a pipe, which would block whoever opened it."""
    try:
        stat = entry.stat()
        return f"{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}" if entry.is_file() else ""
    except OSError:
        return ""


def _unzipped(path: Path) -> Iterator[Found]:
    if path.suffix.lower() not in ZIP_SUFFIXES:
        raise UserError(f"{path.name} is a single file. Choose the folder, or the zip, that holds the photos.")
    try:
        members = open_zip(path).infolist()
    except (*ZIP_FAULTS, OSError) as error:
        raise UserError(f"{path.name} is cut off or is not a zip. Download or copy it again.") from error
    is_legible = all(_zip_name(member) is not None for member in members)
    libraries = set()
    for member in members:
        written = _zip_name(member) if is_legible or member.flag_bits & ZIP_UTF8 else None
        name = PurePosixPath(_as_numbers(member) if written is None else printable(written).replace("\\", "/"))
        if ".." in name.parts or PureWindowsPath(name).anchor:
            raise UserError(f"{path.name} has a name that points outside the zip ({name}). Zip the photos afresh.")
        if member.flag_bits & ZIP_ENCRYPTED:
            raise UserError(f"{path.name} has a password. Unzip it yourself, then choose the folder.")
        if member.compress_type not in ZIP_METHODS:
            how = (
                "with Deflate64, as Windows packs large zips" if member.compress_type == DEFLATE64 else "in a rare way"
            )
            raise UserError(
                f"{path.name} is packed {how}, which cannot be read here. Unzip it, then choose the folder."
            )
        if not name.parts or any(is_clutter(part) for part in name.parts):
            continue
        if depths := [depth for depth, part in enumerate(name.parts, 1) if part.lower().endswith(LIBRARIES)]:
            libraries.add("/".join(name.parts[: depths[0]]))
        else:
            yield Found(
                str(name), str(path), member.filename, "" if member.is_dir() else f"{member.file_size}-{member.CRC}"
            )
    yield from (Found(f"{library}/", str(path), f"{library}/", problem=LIBRARY) for library in sorted(libraries))


def _zip_name(member: ZipInfo) -> str | None:
    """None if its encoding is unknown. macOS writes UTF-8 without saying so, which Python reads as an old code page."""
    if member.flag_bits & ZIP_UTF8 or member.filename.isascii():
        return member.filename
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeEncodeError:  # Python has found a Unicode name beside it
        return member.filename
    except UnicodeDecodeError:
        return None


def _as_numbers(member: ZipInfo) -> str:
    """A backslash may be half of a character here, so it parts nothing."""
    steps = member.orig_filename.encode("cp437").split(b"/")
    return "/".join(step.decode() if step.isascii() else ILLEGIBLE + quote(step) for step in steps)


def printable(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
