"""Opens any file that a reader knows as rows with a text column."""

import csv
import gzip
import re
import shutil
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from zsdc_tui.registry import blame, registry
from zsdc_tui.sdk import (
    Context,
    InputError,
    OptionValue,
    Plugin,
    PluginError,
    Skip,
    Source,
    StorageError,
    Table,
    Values,
    checkpoint,
)
from zsdc_tui.sdk.shape import TextColumnError, find_text, fold, peek

__all__ = ["Incoming", "ReadOptions", "TextColumnError", "open_table", "read_class_lines"]

_GZIP = b"\x1f\x8b"
_SIGNATURES = {b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls"}
_CLASS_HEADS = (
    "name",
    "class",
    "class name",
    "label",
    "category",
    "classes",
    "labels",
    "クラス",
    "ラベル",
    "カテゴリ",
    "名前",
)


@dataclass(frozen=True)
class ReadOptions:
    text: tuple[str, ...] = ()
    encoding: str | None = None
    format: str | None = None  # a reader's name


@dataclass(frozen=True)
class Incoming:
    """An open file. `rows` yields (line, values) once, and `skipped` is complete when it ends."""

    name: str
    format: str
    encoding: str | None
    columns: tuple[str, ...]  # as seen in the first rows
    text_columns: tuple[str, ...]  # empty only if no text was needed
    rows: Iterator[tuple[int, Values]]
    skipped: list[Skip]


@contextmanager
def open_table(
    path: Path | str, options: ReadOptions, settings: Mapping[str, OptionValue], *, need_text: bool = True
) -> Iterator[Incoming]:
    """The rows of a file, a folder or "-" for stdin. Damage raises `InputError`, here or from `rows`."""
    source = Source(Path(path), "standard input" if str(path) == "-" else str(path), options.encoding, options.text)
    _check_encoding(options.encoding)
    with ExitStack() as stack:
        with _reading(source):
            source = _as_plain_file(source, stack)
            plugin = _reader_for(source, options.format)
        reader = registry().create("reader", plugin.name, Context(), settings)
        with blame("reader", plugin.name), _reading(source):
            table = reader.read(source)
        if not isinstance(table, Table):
            raise PluginError(f"The reader {plugin.name} returned {type(table).__name__}, not a Table.")
        first, rows = peek(_checked(table, plugin, source))
        sample = [values for _, values in first]
        columns = tuple(dict.fromkeys(column for values in sample for column in values))
        if not columns:
            why = f" {len(table.skipped):,} skipped, and the first {table.skipped[0].reason}." if table.skipped else ""
            raise InputError(f"{source.name} is empty: it holds no rows.{why}")
        text = table.text_columns
        if need_text and (options.text or not text):
            text = find_text(sample, columns, source)
        yield Incoming(source.name, table.format or plugin.name, table.encoding, columns, text, rows, table.skipped)


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, ValueError):
        raise InputError(f"There is no encoding {encoding!r}.", "Usual ones are utf-8, cp932 and cp1252.") from None


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not source.path.exists():
            raise InputError(f"{source.name} does not exist.") from None
        raise InputError(f"{source.name} cannot be read: {error.strerror or error}.") from None


def _as_plain_file(source: Source, stack: ExitStack) -> Source:
    """Copies a pipe, and unpacks gzip, into scratch files: readers go through a file more than once."""

    def scratch() -> Path:
        return Path(
            stack.enter_context(TemporaryDirectory(prefix="zsdc-")), source.path.name.lower().removesuffix(".gz")
        )

    piped = str(source.path) == "-"
    if source.path.is_dir() and not piped:
        return source
    if piped or not source.path.is_file():
        pipe = sys.stdin.buffer if piped else stack.enter_context(source.path.open("rb"))
        source = replace(source, path=scratch())
        with _copying(source), source.path.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
    if _signature(source.path).startswith(_GZIP):
        unpacked = replace(source, path=scratch())
        with source.path.open("rb") as raw, _copying(source), unpacked.path.open("wb") as copy:
            for block in iter(partial(gzip.GzipFile(fileobj=raw).read, 1 << 20), b""):
                checkpoint()
                copy.write(block)
                source.check_expansion(copy.tell(), raw.tell())
        source = unpacked
    if not source.path.stat().st_size:
        raise InputError(f"{source.name} is empty.")
    return source


@contextmanager
def _copying(source: Source) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source.name} is a damaged gzip file: {error}.") from None
    except OSError as error:
        cause = f"A scratch copy of {source.name} cannot be written: {error.strerror}."
        raise StorageError(cause, "Make room, or point TMPDIR at another folder.") from None


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _reader_for(source: Source, format: str | None) -> Plugin:
    readers = registry().plugins("reader")
    if format:
        plugin = next((p for p in readers if p.name == format), None) or _by_extension(f".{format}", readers)
        plugin = plugin or registry().find("reader", format)
        if source.path.is_dir() and "/" not in plugin.extensions:
            raise InputError(f"{source.name} is a folder, which the reader {plugin.name} does not take.")
        return plugin
    if source.path.is_dir():
        return registry().find("reader", "folder")
    name = source.path.name.lower().removesuffix(".gz")
    plugin = _by_extension(name, readers)
    if not Path(name).suffix or (plugin and plugin.name in ("csv", "text")):  # a workbook is often renamed
        signed = _SIGNATURES.get(_signature(source.path))
        plugin = _by_extension(signed, readers) if signed else plugin or registry().find("reader", "text")
    if plugin is None:
        if name.endswith((".zip", ".tar", ".tgz")):
            raise InputError(f"{source.name} is an archive.", "Unpack it, and give the folder or the files in it.")
        known = " ".join(extension for p in readers for extension in p.extensions if extension != "/")
        raise InputError(f"No reader knows the extension of {source.name}.", f"Use one of {known}, or give --reader.")
    return plugin


def _by_extension(name: str, readers: list[Plugin]) -> Plugin | None:
    """The reader with the longest extension that fits, so that ".chat.json" goes before ".json"."""
    fits = [(len(e), plugin) for plugin in readers for e in plugin.extensions if name.lower().endswith(e.lower())]
    return max(fits, key=lambda fit: fit[0])[1] if fits else None


def _checked(table: Table, plugin: Plugin, source: Source) -> Iterator[tuple[int, Values]]:
    with blame("reader", plugin.name), _reading(source):
        for number, row in enumerate(table.rows):
            shaped = type(row) is tuple and len(row) == 2 and type(row[0]) is int and isinstance(row[1], dict)
            if not shaped or (number < 200 and not all(isinstance(column, str) for column in row[1])):
                raise PluginError(f"The reader {plugin.name} yielded {row!r:.60}, not (line, {{column: value}}).")
            yield row


def read_class_lines(path: Path | str) -> list[str]:
    """The lines of a classes file. Those of a table become `name: description`."""
    suffix = Path(path).suffix.lower()
    workbook = suffix in registry().find("reader", "excel").extensions
    options = ReadOptions(format="excel" if workbook else "lines")
    with open_table(path, options, {"excel.header": "none"}, need_text=False) as incoming:
        rows = [[str(cell) for cell in values.values()] for _, values in incoming.rows]
    if not workbook:
        rows = _class_cells([line for (line,) in rows], suffix == ".csv")
    rows = [[" ".join(cell.split()) for cell in row] for row in rows if "".join(row).strip()]
    for place, row in enumerate(rows[:3]):
        heads = [column for column, cell in enumerate(row) if fold(cell) in _CLASS_HEADS]
        if heads and (len(row) > 1 or (not place and (workbook or suffix in (".csv", ".tsv")))):
            if len(row) == 1 or not row[-1] or all(len(cell.split()) <= 2 for cell in row):
                rows = [cells[heads[0] :] for cells in rows[place + 1 :]]
            break
    filled = ([cell for cell in row if cell] for row in rows)
    return [f"{cells[0]}: {', '.join(cells[1:])}" if cells[1:] else cells[0] for cells in filled if cells]


def _class_cells(lines: list[str], is_csv: bool) -> list[list[str]]:
    """Splits at tabs. Commas and semicolons split only a table, since names and descriptions hold them too."""
    marks = [found[1] for line in lines if (found := re.match(r'(?:"[^"]*"|[^":：,;\t]*)([,;\t])', line))]
    separator = "\t" if "\t" in marks or not marks else max(",;", key=marks.count)
    name, *others = lines[0].split(separator)
    if not is_csv and not (others and fold(name.strip('"')) in _CLASS_HEADS):
        separator = "\t"
    try:
        return list(
            csv.reader(
                [f"{line.strip(' ')}\n" for line in lines], delimiter=separator, strict=True, skipinitialspace=True
            )
        )
    except csv.Error:
        return [line.split(separator) for line in lines]
