"""How a cache works: typed values by key, in SQLite. Several processes may use one, and any of them may be killed."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import msgspec
from cachetools import LRUCache

from . import workspace

FOLDER = "read"
KEYS_PER_QUERY = 900
SAVE_SECONDS, SAVE_BYTES = 1.0, 16e6  # new entries are written in lots, since each write waits for the disk
RENEW_AFTER = 24 * 3600  # seconds; an entry that is used again after this long counts as new
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_READONLY_DBMOVED)  # or deleted while open
SCHEMA = """
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, used REAL, value BLOB);
    CREATE INDEX IF NOT EXISTS by_age ON entries (used);
"""

Value = TypeVar("Value")
Result = TypeVar("Result")
_memory_lock = threading.Lock()


@dataclass(frozen=True)
class Cache:
    name: str
    version: int  # raise it when the same key would get another value
    budget: float  # bytes on disk
    memory_budget: float = 0  # bytes for private entries, which never reach the disk

    @property
    def file(self) -> Path:
        return workspace.home() / FOLDER / f"{self.name}-v{self.version}.sqlite"

    @cached_property
    def memory(self) -> LRUCache[str, bytes]:
        return LRUCache(self.memory_budget, getsizeof=len)

    def open(self, kind: type[Value]) -> "Store[Value]":
        return Store(self, kind)


class Store(Generic[Value]):
    """An open cache, which any thread may use. Closing it writes what is still unsaved."""

    def __init__(self, cache: Cache, kind: type[Value]) -> None:
        self._cache, self._file, self._decoder = cache, cache.file, msgspec.msgpack.Decoder(kind)
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, bytes] = {}
        self._unsaved_bytes, self._saved_at = 0, time.monotonic()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        with self._lock:
            try:
                self._save()
            finally:
                self._disconnect()

    @cached_property
    def budget(self) -> float:
        """The cache's own, but never over half of the room that the disk has for it."""
        held = self._file.stat().st_size if self._file.exists() else 0
        return min(self._cache.budget, (shutil.disk_usage(workspace.home()).free + held) / 2)

    def get(self, keys: Sequence[str], private: bool = False) -> dict[str, Value]:
        """The values of those keys that are known. A `private` look-up leaves no trace on disk."""
        with _memory_lock:
            found = {key: self._cache.memory[key] for key in keys if key in self._cache.memory}
        with self._lock:
            found |= {key: self._unsaved[key] for key in keys if key in self._unsaved}
            rows = self._select("key, used, value", [key for key in keys if key not in found])
        found |= {key: value for key, _, value in rows}
        if not private:
            self.renew([key for key, used, _ in rows if time.time() - used > RENEW_AFTER])
        return {key: self._decoder.decode(value) for key, value in found.items()}

    def known(self, keys: Sequence[str]) -> set[str]:
        """Those that are on disk."""
        return {key for (key,) in self._select("key", keys)}

    def put(self, key: str, value: Value, private: bool = False) -> None:
        content = msgspec.msgpack.encode(value)
        if private:
            with _memory_lock:
                self._cache.memory[key] = content
            return
        with self._lock:
            self._unsaved[key] = content
            self._unsaved_bytes += len(content)
            if self._unsaved_bytes > SAVE_BYTES or time.monotonic() - self._saved_at > SAVE_SECONDS:
                self._save()

    def renew(self, keys: Iterable[str]) -> None:
        """Make these the last to be evicted."""
        if rows := [(time.time(), key) for key in keys]:
            self._use(lambda database: database.executemany("UPDATE entries SET used = ? WHERE key = ?", rows))

    def forget(self, prefix: str) -> None:
        if self._file.exists():
            self._use(lambda database: database.execute("DELETE FROM entries WHERE instr(key, ?) = 1", [prefix]))

    def _select(self, columns: str, keys: Sequence[str]) -> list[Any]:
        def select(database: sqlite3.Connection) -> list[Any]:
            rows: list[Any] = []
            for start in range(0, len(keys), KEYS_PER_QUERY):
                some = keys[start : start + KEYS_PER_QUERY]
                marks = ",".join("?" * len(some))
                rows += database.execute(f"SELECT {columns} FROM entries WHERE key IN ({marks})", some)
            return rows

        return self._use(select) if keys and (self._connection or self._file.exists()) else []

    def _save(self) -> None:
        def insert(database: sqlite3.Connection) -> None:
            _evict(database, self.budget - self._unsaved_bytes)
            rows = ((key, time.time(), value) for key, value in self._unsaved.items())
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

        if self._unsaved:
            self._use(insert)
        self._unsaved, self._unsaved_bytes, self._saved_at = {}, 0, time.monotonic()

    def _use(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """A damaged file is begun again: all of it can be worked out afresh."""
        with self._lock:
            try:
                return self._transaction(work)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", None) not in DAMAGED:
                    raise
                self._disconnect()
                if error.sqlite_errorcode != sqlite3.SQLITE_READONLY_DBMOVED:
                    workspace.discard(self._file)
            return self._transaction(work)

    def _transaction(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        if not self._connection:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self._file, timeout=60, check_same_thread=False)
            self._connection.executescript(SCHEMA)
        with self._connection:
            return work(self._connection)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _evict(database: sqlite3.Connection, budget: float) -> None:
    """The oldest entries go, and their pages are used again, so the file stops growing at about its budget."""
    [(excess,)] = database.execute(
        "SELECT (page_count - freelist_count) * page_size - ? "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        [budget],
    )
    oldest = database.execute("SELECT rowid, length(key) + length(value) FROM entries ORDER BY used, rowid")
    doomed = []
    while excess > 0 and (entry := oldest.fetchone()):
        doomed.append(entry[:1])
        excess -= entry[1]
    oldest.close()
    database.executemany("DELETE FROM entries WHERE rowid = ?", doomed)
