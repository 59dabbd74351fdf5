"""Finds the photo that a label file means, however much of its path or extension the file gives."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from ... import words
from ...media import photos
from ...media.listing import Entry
from .parts import counterparts, part_among_words, part_named

UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")  # Label Studio puts one before each name


class PhotoIndex:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = entries

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        by_name = defaultdict(list)
        for entry in self._entries:
            name = words.same_name(posixpath.basename(entry.file.name))
            for key in {name, posixpath.splitext(name)[0]}:
                by_name[key].append(entry)
        return by_name

    @cached_property
    def _by_uploaded_name(self) -> dict[str, list[Entry]]:
        return {_as_uploaded(name): entries for name, entries in self._by_name.items()}

    @cached_property
    def _part_folders(self) -> dict[str, str]:
        folders = {entry.file.name.rpartition("/")[0] for entry in self._entries}
        return counterparts({name for folder in folders for name in folder.split("/")})

    def part_of(self, path: str) -> str:
        """The part of the split that a path lies in, by its innermost folder that stands for one."""
        parts = (part_named(name) or self._part_folders.get(name) for name in reversed(path.split("/")[:-1]))
        return next(filter(None, parts), "")

    def knows(self, written: str) -> bool:
        return bool(self._candidates(written))

    def find(self, written: str, label_file: str) -> Entry | None:
        """Among photos of one name, the one whose folders agree best with the two paths; None if that is a tie."""
        candidates = self._candidates(written)
        if len(candidates) < 2:
            return next(iter(candidates), None)
        given, near = (words.same_name(path).replace("\\", "/").split("/")[:-1] for path in (written, label_file))

        def agreement(entry: Entry) -> tuple[int, bool, int, int]:
            folders = words.same_name(entry.file.name).split("/")[:-1]
            same_part = self.part_of(entry.file.name) == (
                self.part_of(label_file) or part_among_words(stem(label_file))[0]
            )
            return len({*given} & {*folders}), same_part, len({*near} & {*folders}), -len({*folders} - {*given, *near})

        second, best = sorted(candidates, key=agreement)[-2:]
        return best if agreement(best) > agreement(second) else None

    def _candidates(self, written: str) -> list[Entry]:
        name = words.same_name(written).replace("\\", "/").rpartition("/")[2]
        stem, suffix = posixpath.splitext(name)
        if (found := self._by_name.get(name)) or suffix not in photos.SUFFIXES:
            return found or []
        if not (found := self._by_name.get(stem)) and ("%" in name or UPLOAD_PREFIX.match(name)):
            stored = unquote(name).rpartition("/")[2]
            found = self._by_name.get(stored) or self._by_uploaded_name.get(_as_uploaded(UPLOAD_PREFIX.sub("", stored)))
        return found or []


def is_photo_name(text: str) -> bool:
    return text[text.rfind(".") :].lower() in photos.SUFFIXES


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _as_uploaded(name: str) -> str:
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))
