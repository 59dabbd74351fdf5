"""Facts that were slow to work out, kept by key in SQLite. Several processes may use one store, and may be killed."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

from core import workspace

KEYS_PER_QUERY = 900

Result = TypeVar("Result")


class Store:
    def __init__(self, name: str) -> None:
        self.file = workspace.home("read") / f"{name}.sqlite"

    @property
    def size(self) -> int:
        return self.file.stat().st_size if self.file.exists() else 0

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The values of those keys that are known."""
        return dict(self._select("key, value", keys))

    def known(self, keys: Sequence[str]) -> set[str]:
        return {key for (key,) in self._select("key", keys)}

    def put(self, values: Mapping[str, bytes]) -> None:
        if values:
            self._use(lambda store: store.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", values.items()))

    def _select(self, columns: str, keys: Sequence[str]) -> list[tuple]:
        def select(store: sqlite3.Connection) -> list[tuple]:
            rows: list[tuple] = []
            for start in range(0, len(keys), KEYS_PER_QUERY):
                some = keys[start : start + KEYS_PER_QUERY]
                rows += store.execute(f"SELECT {columns} FROM facts WHERE key IN ({','.join('?' * len(some))})", some)
            return rows

        return self._use(select)

    def _use(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        """A damaged store is begun again: all of it can be worked out afresh."""
        try:
            return self._transaction(work)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
        workspace.discard(self.file)
        return self._transaction(work)

    def _transaction(self, work: Callable[[sqlite3.Connection], Result]) -> Result:
        with closing(sqlite3.connect(self.file, timeout=60)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB)")
            return work(connection)
