"""A table in a temporary file, for what a run must remember about a stream of any length."""

import pickle
import sqlite3
from typing import Generic, TypeVar

V = TypeVar("V")


class TemporaryTable(Generic[V]):
    def __init__(self) -> None:
        # With no name, SQLite keeps a few megabytes in memory and the rest in a private file that vanishes with it.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB)")

    def get(self, key: str, /) -> V | None:
        row = self._database.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return pickle.loads(row[0]) if row else None

    def __setitem__(self, key: str, value: V, /) -> None:
        self._database.execute("REPLACE INTO entries VALUES (?, ?)", (key, pickle.dumps(value)))

    def close(self) -> None:
        self._database.close()
