"""A user's file, wherever it lies: on disk, inside a zip, or in memory after an upload. It is only ever read."""

import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO

from ..errors import UserError

MAX_BYTES = 200_000_000
EMPTY = "The file is empty. Copy or download it again."
ZIP_SUFFIXES = (".zip", ".tm")  # the second is a Teachable Machine project
WINDOWS_DEVICES = {"CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(1, 10))}
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    KeyError,
    RuntimeError,
    ValueError,
    OverflowError,
)


class FileError(UserError):
    """Why one file cannot be used. The other files go on."""


@dataclass(frozen=True)
class File:
    name: str  # as shown to the user: a file name, or a path with slashes below the folder that they chose
    content: Path | bytes
    member: str = ""  # its name inside the zip at `content`

    @classmethod
    def at(cls, path: Path | str) -> "File":
        return cls(Path(path).name, Path(path))

    @property
    def suffix(self) -> str:
        return self.name[self.name.rfind(".") :].lower() if "." in self.name.rpartition("/")[2] else ""

    @property
    def in_memory(self) -> bool:
        """Uploads and camera frames are, and nothing that is worked out from them may reach the disk."""
        return isinstance(self.content, bytes)

    @property
    def location(self) -> str:
        """Its full path, or for an upload its name."""
        if isinstance(self.content, bytes):
            return self.name
        return f"{self.content}{os.sep}{self.member}" if self.member else str(self.content)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            with self._stream() as stream:
                _check_size(stream.seek(0, io.SEEK_END))
                stream.seek(0)
                yield stream
        except OSError as error:
            raise FileError(f"The file could not be opened: {error.strerror or 'it is damaged'}.") from error

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def loaded(self) -> "File":
        """The same file in memory, for when its digest and its pixels must come from the same bytes."""
        return self if self.in_memory else File(self.name, self.read())

    def digest(self) -> str:
        """Names the content, whatever the file is called."""
        return self.loaded()._digest

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self.read()).hexdigest()[:32]

    def _stream(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        if not self.member:
            return self.content.open("rb")
        try:
            archive = open_zip(self.content)
            _check_size(archive.getinfo(self.member).file_size)
            with archive.open(self.member) as packed:
                return io.BytesIO(packed.read(MAX_BYTES))
        except ZIP_FAULTS as error:
            raise FileError("This part of the zip is damaged or gone. Download the zip again.") from error


def safe_name(name: str) -> str:
    """A user's words as one file or folder name that every system accepts."""
    cleaned = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).rstrip(". ").encode()[:200].decode(errors="ignore")
    return f"_{cleaned}" if not cleaned or cleaned.partition(".")[0].rstrip().upper() in WINDOWS_DEVICES else cleaned


def open_zip(path: Path) -> zipfile.ZipFile:
    """Shared between calls and threads, because reading a large zip's index takes far longer than reading a photo."""
    stat = path.stat()
    return _open_zip(path, stat.st_size, stat.st_mtime_ns)


def close_zips() -> None:
    """Windows cannot delete a file that is open."""
    _open_zip.cache_clear()


@lru_cache(maxsize=2)
def _open_zip(path: Path, size: int, modified: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def _check_size(size: int) -> None:
    if size == 0:
        raise FileError(EMPTY)
    if size > MAX_BYTES:
        raise FileError(f"The file is over {MAX_BYTES // 10**6} MB. Save a smaller copy.")
