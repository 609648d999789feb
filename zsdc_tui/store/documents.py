"""Documents and the files they came from. Keys run from 1 without gaps, and a document never changes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from zsdc_tui.sdk import Bools, Ints
from zsdc_tui.store.database import Database

Digests = NDArray[np.uint64]
_ROWS_A_READ = 2048  # a read locks out writers, so each is kept short


@dataclass(frozen=True)
class ImportedFile:
    path: str
    is_source: bool
    first_key: int
    text_columns: tuple[str, ...]
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Catalog:
    """What is known of every document without reading it. Arrays are indexed by key; slot 0 is unused."""

    files: tuple[ImportedFile, ...]
    digests: Digests  # of the text; 0 for a row that has none, which is kept only so that `label` can write it

    @property
    def slots(self) -> int:
        return len(self.digests)

    @cached_property
    def has_text(self) -> Bools:
        return np.asarray(self.digests != 0)

    @cached_property
    def is_source(self) -> Bools:
        sizes = np.diff([0, *(file.first_key for file in self.files), self.slots])
        return np.repeat([False, *(file.is_source for file in self.files)], sizes)

    @cached_property
    def _texts(self) -> tuple[Ints, Ints]:
        _, first, text_of = np.unique(self.digests, return_index=True, return_inverse=True)
        return first[1:], first[text_of]

    @property
    def distinct(self) -> Ints:
        """The first key of each text, by digest: an order that is random, and owes nothing to the files'."""
        return self._texts[0]

    @property
    def original(self) -> Ints:
        """For each document, the first one with the same text."""
        return self._texts[1]

    def distinct_among(self, chosen: Bools) -> Ints:
        wanted = np.zeros(self.slots, bool)
        wanted[self.original[chosen]] = True
        return self.distinct[wanted[self.distinct]]

    def stamp(self, slots: int | None = None) -> str:
        """Identifies the first `slots` documents, or all."""
        return xxh3_64_hexdigest(self.digests[:slots].data)


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._catalog = Catalog((), np.zeros(1, np.uint64))

    def catalog(self) -> Catalog:
        if self._database.value("SELECT count(*) FROM imports") != len(self._catalog.files):
            rows = self._database.query(
                "SELECT path, is_source, first_key, text_columns, columns, text_digests FROM imports ORDER BY id"
            )
            files = tuple(
                ImportedFile(path, bool(source), first, tuple(json.loads(text)), tuple(json.loads(columns)))
                for path, source, first, text, columns, _ in rows
            )
            self._catalog = Catalog(files, _unpack([row[-1] for row in rows]))
        return self._catalog

    def forget(self) -> None:
        """Drops what was read inside a transaction that was then rolled back."""
        self._catalog = Catalog((), np.zeros(1, np.uint64))

    def row_digests(self) -> Digests:
        return _unpack([blob for (blob,) in self._database.query("SELECT row_digests FROM imports ORDER BY id")])

    def append(self, rows: Sequence[tuple[str, bytes]]) -> None:
        """Adds (text, columns as JSON) under the next keys. `add_file` must follow in the same transaction."""
        self._database.insert("INSERT INTO documents (text, columns) VALUES (?, CAST(? AS TEXT))", rows)

    def add_file(self, file: ImportedFile, text_digests: Digests, row_digests: Digests) -> None:
        self._database.query(
            "INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            file.path,
            datetime.now(UTC).isoformat(timespec="seconds"),
            file.is_source,
            file.first_key,
            json.dumps(file.text_columns),
            json.dumps(file.columns),
            text_digests.astype("<u8").tobytes(),
            row_digests.astype("<u8").tobytes(),
        )

    def texts(self, keys: Ints) -> list[str]:
        return [text for (text,) in self._read("text", keys)]

    def rows(self, keys: Ints) -> Iterator[tuple[str, str]]:
        """(text, columns as JSON) for each key, in the order given."""
        return self._read("text, columns", keys)

    def columns(self, keys: Ints) -> Iterator[str]:
        return (columns for (columns,) in self._read("columns", keys))

    def _read(self, fields: str, keys: Ints) -> Iterator[Any]:
        for start in range(0, len(keys), _ROWS_A_READ):
            part = keys[start : start + _ROWS_A_READ]
            if (np.diff(part) == 1).all():
                sql = f"SELECT {fields} FROM documents WHERE key BETWEEN ? AND ? ORDER BY key"
                yield from self._database.query(sql, int(part[0]), int(part[-1]))
            else:
                # CROSS JOIN keeps the list as the outer loop, and so its order.
                sql = (
                    f"SELECT {fields} FROM json_each(?) AS wanted CROSS JOIN documents ON documents.key = wanted.value"
                )
                yield from self._database.query(sql, json.dumps(part.tolist()))


def _unpack(blobs: list[bytes]) -> Digests:
    return np.frombuffer(b"".join([bytes(8), *blobs]), "<u8")
