"""Brings files into a project: all of them, or none."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from zsdc_tui.sdk import InputError, Ints, OptionValue, Skip, Values, stage
from zsdc_tui.sdk.shape import peek
from zsdc_tui.store.documents import Digests, ImportedFile
from zsdc_tui.workflow.cells import mended, text_of
from zsdc_tui.workflow.imported_labels import GivenLabels
from zsdc_tui.workflow.language import SAMPLE, language_of
from zsdc_tui.workflow.reading import Incoming, ReadOptions, open_table
from zsdc_tui.workflow.workspace import Workspace

MOST_TEXT_BYTES = 10_000_000
_ROWS_A_CHUNK = 2000
_encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class ImportReport:
    name: str
    format: str
    encoding: str | None
    text_columns: tuple[str, ...]
    imported: int
    skipped: list[Skip]
    decisions: int  # labels and rejections taken as a person's
    notes: list[str]
    keys: Ints = field(repr=False)  # of every row in order, also those that the project already had

    @property
    def read(self) -> int:
        return self.imported + len(self.skipped)

    def __str__(self) -> str:
        how = ", ".join(filter(None, [self.format, self.encoding, f"text column: {' + '.join(self.text_columns)}"]))
        lines = [
            f"{self.name} ({how}): {self.read:,} rows read, {self.imported:,} imported, {len(self.skipped):,} skipped"
        ]
        for reason, count in Counter(skip.reason for skip in self.skipped).items():
            where = [str(skip.line) for skip in islice((s for s in self.skipped if s.reason == reason), 5)]
            lines.append(f"  {count:,} skipped: {reason} (line {', '.join(where)}{', …' if count > 5 else ''})")
        return "\n".join([*lines, *(f"  {note}" for note in self.notes)])


@dataclass(frozen=True)
class Preview:
    format: str
    encoding: str | None
    columns: tuple[str, ...]
    text_columns: tuple[str, ...]
    rows: list[Values]


def preview_file(
    path: Path | str,
    reading: ReadOptions | None = None,
    rows: int = 20,
    settings: Mapping[str, OptionValue] | None = None,
) -> Preview:
    """A file's first rows as they would be read. Raises `TextColumnError` if the text column must be chosen."""
    with open_table(path, reading or ReadOptions(), settings or {}) as incoming:
        first = [mended(values) for _, values in islice(incoming.rows, rows)]
        return Preview(incoming.format, incoming.encoding, incoming.columns, incoming.text_columns, first)


def import_files(
    workspace: Workspace,
    paths: Sequence[Path | str],
    reading: ReadOptions | None = None,
    *,
    sources: Sequence[Path | str] = (),
    label: str | None = None,
    find_labels: bool = False,
) -> list[ImportReport]:
    """A row that the project already has, with the same text and columns, is not added again."""
    reports = []
    with workspace.change():
        for path, source in [*((path, False) for path in paths), *((path, True) for path in sources)]:
            with open_table(path, reading or ReadOptions(), workspace.settings().options) as incoming:
                given = GivenLabels.of(incoming, None if source and paths else label, find_labels)
                reports.append(_FileImport(workspace, incoming, given, source).run(path))
    return reports


def import_rows(workspace: Workspace, rows: Iterable[str | Values], text: str, label: str | None) -> ImportReport:
    first, numbered = peek(enumerate(({text: row} if isinstance(row, str) else dict(row) for row in rows), 1))
    columns = tuple(dict.fromkeys(column for _, values in first for column in values))
    incoming = Incoming("The list", "Python", None, columns, (text,), numbered, [])
    with workspace.change():
        return _FileImport(workspace, incoming, GivenLabels.of(incoming, label, True), False).run("-")


class _FileImport:
    def __init__(self, workspace: Workspace, incoming: Incoming, given: GivenLabels | None, source: bool) -> None:
        self.workspace, self.incoming, self.given, self.source = workspace, incoming, given, source
        self.first_key = workspace.catalog().slots
        self.earlier = _EarlierRows(workspace.documents.row_digests())
        self.columns: Values = {}
        self.keys, self.text_digests, self.row_digests = array("q"), array("Q"), array("Q")
        self.skipped: list[Skip] = []
        self.mended = 0

    def run(self, path: Path | str) -> ImportReport:
        incoming, documents = self.incoming, self.workspace.documents
        rows = self._stored_rows()
        with stage(f"Importing {Path(incoming.name).name}") as advance:
            while chunk := list(islice(rows, _ROWS_A_CHUNK)):
                documents.append(chunk)
                advance(len(chunk))
        digests = np.frombuffer(self.text_digests, np.uint64)
        if len(digests):
            where = "-" if str(path) == "-" else str(Path(path).resolve())
            file = ImportedFile(mended(where), self.source, self.first_key, incoming.text_columns, tuple(self.columns))
            documents.add_file(file, digests, np.frombuffer(self.row_digests, np.uint64))
        keys = np.frombuffer(self.keys, np.int64)
        if not self.workspace.catalog().has_text[keys].any():
            raise InputError(f"{incoming.name} is empty: no row has text in {' or '.join(incoming.text_columns)}.")
        decisions, notes = self.given.record(self.workspace, keys) if self.given else (0, [])
        notes += self._language_notes(keys)
        if self.mended:
            notes.append(f"{self.mended:,} rows held half of a character, which became U+FFFD.")
        skipped, imported = sorted([*incoming.skipped, *self.skipped]), int(np.count_nonzero(digests))
        return ImportReport(
            incoming.name,
            incoming.format,
            incoming.encoding,
            incoming.text_columns,
            imported,
            skipped,
            decisions,
            notes,
            keys,
        )

    def _language_notes(self, keys: Ints) -> list[str]:
        settings = self.workspace.settings()
        if settings.language != "en" or settings.multilingual:
            return []
        code, foreign = language_of(self.workspace.documents.texts(keys[:: len(keys) // SAMPLE + 1]))
        remedy = "`zsdc select --language CODE` changes to the multilingual model."
        return [f"The project reads English, and this text is in {code}. {remedy}"] * (foreign and code != "en")

    def _stored_rows(self) -> Iterator[tuple[str, bytes]]:
        key, earlier, given = self.first_key, self.earlier, self.given
        for line, values in self.incoming.rows:
            try:
                text, encoded, columns = self._split(values)
            except UnicodeEncodeError:
                values = mended(values)
                text, encoded, columns = self._split(values)
                self.mended += 1
            except TypeError as error:
                raise InputError(f"{self.incoming.name}, line {line}: a value is not JSON: {error}.") from error
            if len(encoded) > MOST_TEXT_BYTES:
                raise InputError(f"{self.incoming.name}, line {line}: the text is over 10 MB, a document's limit.")
            if given:
                given.see(values)
            digest = xxh3_64_intdigest(encoded) if text and not text.isspace() else 0
            row_digest = xxh3_64_intdigest(columns, digest ^ self.source)
            if earlier.any and (known := earlier.claim(row_digest)):
                self.skipped.append(Skip(line, "is already in the project" if digest else "has no text"))
                self.keys.append(known)
                continue
            if not digest:
                self.skipped.append(Skip(line, "has no text"))
            self.columns.update(values)
            self.keys.append(key)
            self.text_digests.append(digest)
            self.row_digests.append(row_digest)
            key += 1
            yield text, columns

    def _split(self, values: Values) -> tuple[str, bytes, bytes]:
        """The text, its bytes, and the row as JSON without a second copy of it."""
        names = self.incoming.text_columns
        if len(names) == 1 and type(text := values.get(names[0])) is str and text:
            return text, text.encode(), _encode({**values, names[0]: None})
        text = text_of(values, names)
        return text, text.encode(), _encode(values)


class _EarlierRows:
    """The project's rows by digest. Each stands in for one incoming row, so a third copy of two is new."""

    def __init__(self, digests: Digests) -> None:
        self.any = len(digests) > 1
        self._keys = np.argsort(digests, kind="stable")
        self._digests = digests[self._keys]
        self._claimed = np.zeros(len(digests), np.int32)

    def claim(self, digest: int) -> int:
        """The key of a like row that has not been claimed yet, or 0."""
        first = int(self._digests.searchsorted(np.uint64(digest)))
        if first == len(self._digests):
            return 0
        place = first + self._claimed.item(first)
        if place == len(self._digests) or self._digests.item(place) != digest:
            return 0
        self._claimed[first] += 1
        return int(self._keys.item(place))
