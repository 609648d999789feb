"""The SQLite file: opening it safely, transactions, and its failures in a user's words."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any
from uuid import uuid4

from zsdc_tui.sdk import StorageError
from zsdc_tui.store.migrations import APPLICATION_ID, MIGRATIONS

WAIT_SECONDS = 10.0
FULL_CHECK_BYTES = 100 * 2**20  # above this, checking every document's page would slow each start
_SMALL_TABLES = ("settings", "imports", "batches", "class_versions", "decisions", "marks")


class Database:
    """One connection, shared by threads. With no path it is a nameless file that vanishes with the process."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = RLock()
        with self._guard():
            address = f"{path.absolute().as_uri()}?mode=rw" if path else ""
            self._connection = sqlite3.connect(
                address, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )

    @classmethod
    def scratch(cls) -> "Database":
        database = cls(None)
        database._migrate()
        return database

    @classmethod
    def open(cls, path: Path) -> "Database":
        if not path.is_file():
            raise StorageError(f"There is no project at {path}.", "`zsdc import` creates one.")
        database = cls(path)
        try:
            database._verify(path)
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    def create(cls, path: Path) -> "Database":
        """Builds the file under another name first, so that a killed process leaves no half-made project."""
        draft = path.with_name(f".{path.name}.{uuid4().hex}")
        try:
            draft.touch()
            database = cls(draft)
            database.path = path
            try:
                database._migrate()
            finally:
                database.close()
            if not path.exists():
                draft.rename(path)
        except OSError as error:
            raise StorageError(f"Cannot create {path}: {error.strerror}.") from error
        finally:
            if os.path.lexists(draft):
                draft.unlink()
        return cls.open(path)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._guard():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        return self.query(sql, *parameters)[0][0]

    def insert(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._guard():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when the block ends. An inner block joins the outer one."""
        with self._guard():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    def _verify(self, path: Path) -> None:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise StorageError(f"{path} is not a zsdc project.")
        if self.value("PRAGMA user_version") > len(MIGRATIONS):
            raise StorageError(f"{path} was made by a newer version of zsdc.", "Upgrade zsdc to open it.")
        parts = ["1"] if path.stat().st_size < FULL_CHECK_BYTES else _SMALL_TABLES
        if any(self.value(f"PRAGMA quick_check({part})") != "ok" for part in parts):
            raise self._explain(sqlite3.SQLITE_CORRUPT, "")

    def _migrate(self) -> None:
        while self.value("PRAGMA user_version") < len(MIGRATIONS):
            with self.transaction():
                version = self.value("PRAGMA user_version")  # another process may have been quicker
                if version < len(MIGRATIONS):
                    for statement in [*MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"]:
                        self.query(statement)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                raise self._explain(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error)) from error

    def _explain(self, code: int, detail: str) -> StorageError:
        name = self.path or "the temporary project"
        match code:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return StorageError(f"Another zsdc is writing to {name}.", "Try again when it has finished.")
            case sqlite3.SQLITE_FULL:
                return StorageError(f"Cannot write to {name}: the disk is full.", "Free some space; nothing was lost.")
            case sqlite3.SQLITE_IOERR:
                return StorageError(f"Cannot use {name}: the disk is full or failing.", "The last step was not saved.")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
                return StorageError(f"Cannot write to {name}: it or its folder is read-only.", "Copy it elsewhere.")
            case sqlite3.SQLITE_NOTADB:
                return StorageError(f"{name} is not a zsdc project.")
            case sqlite3.SQLITE_CORRUPT:
                return StorageError(f"{name} is damaged, and was left as it is.", "Restore it from a backup.")
        return StorageError(f"Cannot use {name}: {detail}.")
