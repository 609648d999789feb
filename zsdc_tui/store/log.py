"""The append-only log of all that people did: decisions, class changes, and the batches that undo them."""

import getpass
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from zsdc_tui.sdk import Bools, ClassInfo, Ints
from zsdc_tui.store.database import Database

Action = Literal["decide", "skip", "import", "classes", "audit", "undo", "redo"]
NO_CLASS = 0  # as a rejected class, it means "none of them"


class DecisionKind(IntEnum):
    REVIEWED = 1
    BULK = 2
    IMPORTED = 3
    AUDIT = 4


class MarkKind(IntEnum):
    """Notes on a document that are not decisions."""

    SKIPPED = 1
    DRAWN = 2  # for the audit
    SEED = 3  # a member of the group that became the class


class Batch(NamedTuple):
    """One step, undone as a whole."""

    id: int
    action: Action
    summary: str
    author: str
    time: str
    undoes: int | None


@dataclass(frozen=True)
class ClassVersion:
    id: int
    info: ClassInfo
    removed: bool = False
    merged_into: int = NO_CLASS


@dataclass(frozen=True)
class History:
    """The whole log in memory."""

    batches: tuple[Batch, ...] = ()
    class_versions: tuple[tuple[int, ClassVersion], ...] = ()  # with their batch
    decisions: Ints = field(default_factory=lambda: np.empty((0, 5), np.int32))  # batch, document, class, yes, kind
    marks: Ints = field(default_factory=lambda: np.empty((0, 4), np.int32))  # batch, document, class, kind

    @cached_property
    def live(self) -> Bools:
        """By batch id: whether the batch stands. Undoing an undo brings its batch back."""
        live = np.ones(len(self.batches) + 1, bool)
        for batch in reversed(self.batches):
            if batch.undoes and live[batch.id]:
                live[batch.undoes] = False
        return live


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._history = History()

    def history(self) -> History:
        """Reads only what this or another process has added since the last call."""
        known, query = self._history, self._database.query
        batches = [Batch(*row) for row in query("SELECT * FROM batches WHERE id > ? ORDER BY id", len(known.batches))]
        if not batches:
            return known

        def rows(table: str) -> list[tuple[object, ...]]:
            sql = f"SELECT * FROM {table} WHERE batch BETWEEN ? AND ? ORDER BY batch, rowid"
            return query(sql, batches[0].id, batches[-1].id)

        self._history = History(
            (*known.batches, *batches),
            (*known.class_versions, *(_class_version(*row) for row in rows("class_versions"))),  # type: ignore[arg-type]
            np.vstack([known.decisions, np.array(rows("decisions"), np.int32).reshape(-1, 5)]),
            np.vstack([known.marks, np.array(rows("marks"), np.int32).reshape(-1, 4)]),
        )
        return self._history

    def forget(self) -> None:
        """Drops what was read inside a transaction that was then rolled back."""
        self._history = History()

    def append(
        self,
        action: Action,
        summary: str,
        *,
        classes: Sequence[ClassVersion] = (),
        decisions: Sequence[tuple[int, int, bool, DecisionKind]] = (),
        marks: Sequence[tuple[int, int, MarkKind]] = (),
        undoes: int | None = None,
    ) -> None:
        """Adds a batch. Decisions are (document, class, yes, kind) and marks are (document, class, kind)."""
        database, now = self._database, datetime.now(UTC).isoformat(timespec="seconds")
        with database.transaction():
            database.query("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?)", action, summary, _author(), now, undoes)
            batch = database.value("SELECT last_insert_rowid()")
            database.insert(
                "INSERT INTO class_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (batch, v.id, i.name, i.description, json.dumps(i.keywords), i.other, v.removed, v.merged_into)
                    for v in classes
                    for i in [v.info]
                ),
            )
            database.insert("INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", ((batch, *row) for row in decisions))
            database.insert("INSERT INTO marks VALUES (?, ?, ?, ?)", ((batch, *row) for row in marks))


def _class_version(
    batch: int, class_id: int, name: str, description: str, keywords: str, other: int, removed: int, merged_into: int
) -> tuple[int, ClassVersion]:
    info = ClassInfo(name, description, tuple(json.loads(keywords)), bool(other))
    return batch, ClassVersion(class_id, info, bool(removed), merged_into)


def _author() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return ""
