"""Facts that were slow to work out, kept by key in SQLite. Several processes may use one store, and may be killed."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager

from core import workspace

KEYS_PER_QUERY = 900


class Store:
    def __init__(self, name: str) -> None:
        self.file = workspace.home("read") / f"{name}.sqlite"

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        """The values of those keys that are known."""
        return dict(self._select("key, value", keys))

    def known(self, keys: Sequence[str]) -> set[str]:
        return {key for (key,) in self._select("key", keys)}

    def put(self, values: Mapping[str, bytes]) -> None:
        if values:
            with self._connection() as connection:
                connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", values.items())

    def _select(self, columns: str, keys: Sequence[str]) -> Iterator[tuple]:
        with self._connection() as connection:
            for start in range(0, len(keys), KEYS_PER_QUERY):
                some = keys[start : start + KEYS_PER_QUERY]
                yield from connection.execute(
                    f"SELECT {columns} FROM facts WHERE key IN ({','.join('?' * len(some))})", some
                )

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.file, timeout=60)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, value BLOB)")
            yield connection
