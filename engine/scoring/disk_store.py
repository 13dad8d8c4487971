"""Score tables in SQLite. Several processes may share the file, and no fault of the disk stops a result.

A row has a key, a model's identity, a CRC-32 and the arrays as safetensors. `user_version` is the format.
"""

import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.errors import CpmiError, log
from engine.files import writing
from engine.models.protocol import ScoreTable
from engine.scoring.tables import from_arrays, merged, to_arrays

FORMAT_VERSION = 1
FILE_NAME = "scores.sqlite"
LOCK_WAIT_S = 30
KEYS_A_QUERY = 500
_SCHEMA = "CREATE TABLE IF NOT EXISTS tables (key TEXT PRIMARY KEY, model TEXT, checksum INTEGER, data BLOB)"
_SELECT = "SELECT key, model, checksum, CAST(data AS BLOB) FROM tables"
Result = TypeVar("Result")


class Entry(NamedTuple):
    key: str
    model: str  # see `model_identity`
    table: ScoreTable


class StoreError(CpmiError):
    """The cache file cannot be used. Scoring warns and goes on; the cache commands fail."""


class DiskStore:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def read(self, keys: Sequence[str]) -> dict[str, ScoreTable]:
        return self._use(lambda db: {entry.key: entry.table for entry in _entries(db, keys)}, {})

    def write(self, entries: Sequence[Entry]) -> None:
        """All of them or none. What another process has stored meanwhile is merged in, not overwritten."""

        def transaction(db: sqlite3.Connection) -> None:
            with db:
                db.execute("BEGIN IMMEDIATE")
                stored = {e.key: e.table for e in _entries(db, [entry.key for entry in entries], warn=False)}
                for key, model, table in entries:
                    data = save(to_arrays(merged(stored.get(key), table)))
                    db.execute(
                        "REPLACE INTO tables VALUES (?, ?, ?, ?)", (key, model, _checksum(key, data), data)
                    )

        self._use(transaction, None, create=True)

    def everything(self) -> list[Entry]:
        return self._use(lambda db: _intact(db.execute(f"{_SELECT} ORDER BY key")), [])

    def counts(self) -> dict[str, int]:
        return self._use(lambda db: dict(db.execute("SELECT model, count(*) FROM tables GROUP BY model")), {})

    def clear(self) -> int | None:
        """How many tables there were; None if the file could not be read, and was deleted instead."""

        def empty(db: sqlite3.Connection) -> int:
            count = db.execute("DELETE FROM tables").rowcount
            db.execute("VACUUM")
            return count

        try:
            return self._use(empty, 0)
        except StoreError:
            with self._lock, writing(self.path):
                self.path.with_name(f"{FILE_NAME}-journal").unlink(missing_ok=True)
                self.path.unlink(missing_ok=True)
            return None

    def _use(
        self, action: Callable[[sqlite3.Connection], Result], absent: Result, create: bool = False
    ) -> Result:
        with self._lock:
            try:
                if not self.path.exists():
                    self._close()  # in case the folder was removed under us
                    if not create:
                        return absent
                try:
                    return action(self._connect())
                except sqlite3.DatabaseError as error:
                    if getattr(error, "sqlite_errorcode", 0) not in (
                        sqlite3.SQLITE_CORRUPT,
                        sqlite3.SQLITE_NOTADB,
                    ):
                        raise
                    self._set_aside()
                    return action(self._connect())
            except (sqlite3.Error, OSError) as error:
                self._close()
                cause = error.strerror if isinstance(error, OSError) else error
                raise StoreError(f"Cannot use the cache {self.path}: {cause}.") from error

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # The default rollback journal, unlike WAL, also works on network and read-only disks.
            db = sqlite3.connect(
                self.path, timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False
            )
            self._connection = db
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                self._close()
                raise StoreError(
                    f"The cache {self.path} has format {version}, newer than this release reads."
                )
            if version == 0:
                db.executescript(
                    f"BEGIN IMMEDIATE; {_SCHEMA}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )
        return self._connection

    def _set_aside(self) -> None:
        self._close()
        damaged = self.path.replace(self.path.with_suffix(".damaged"))
        log.warning("The cache file was damaged. It is now %s, and its scores will be recomputed.", damaged)

    def _close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None


def _entries(db: sqlite3.Connection, keys: Sequence[str], warn: bool = True) -> list[Entry]:
    rows = []
    for start in range(0, len(keys), KEYS_A_QUERY):
        batch = keys[start : start + KEYS_A_QUERY]
        rows += db.execute(f"{_SELECT} WHERE key IN ({','.join('?' * len(batch))})", batch).fetchall()
    return _intact(rows, warn)


def _intact(rows: Iterable[Any], warn: bool = True) -> list[Entry]:
    entries, seen = [], 0
    for key, model, checksum, data in rows:
        seen += 1
        with suppress(SafetensorError, KeyError, TypeError, ValueError):
            if checksum == _checksum(key, data):
                entries.append(Entry(key, model, from_arrays(load(data))))
    if warn and len(entries) < seen:
        log.warning("Damaged entries in the cache will be recomputed: %d.", seen - len(entries))
    return entries


def _checksum(key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key.encode()))
