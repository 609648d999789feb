"""Plain text and fastText lines, and whatever else a `.txt` file or standard input turns out to hold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from zsdc_plugins.readers.decoding import first_lines, read_lines, with_encoding
from zsdc_plugins.readers.delimited import Delimited, Dialect
from zsdc_plugins.readers.jsons import Json
from zsdc_tui.sdk import Context, Source, Table, Values
from zsdc_tui.sdk.shape import names_columns

_LABEL = re.compile(r"(?<![^ \t])__label__([^ \t]+)[ \t]?")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\n\s*"')


def _texts(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(read_lines(source), 1) if not line.isspace())


@dataclass
class Lines:
    context: Context

    def read(self, source: Source) -> Table:
        source = with_encoding(source)
        rows = ((number, {"text": text}) for number, text in _texts(source))
        return Table(rows, ("text",), source.encoding, format="lines")


@dataclass
class FastText:
    context: Context

    def read(self, source: Source) -> Table:
        source = with_encoding(source)
        rows = ((number, _labelled(text)) for number, text in _texts(source))
        return Table(rows, ("text",), source.encoding, format="fasttext")


def _labelled(line: str) -> Values:
    labels = [unquote(label) for label in _LABEL.findall(line)]
    row = {"text": _LABEL.sub("", line), "label": labels[0] if len(labels) == 1 else None}
    return row | {"labels": labels} if len(labels) > 1 else row


@dataclass
class Text:
    context: Context

    def read(self, source: Source) -> Table:
        source = with_encoding(source)
        lines = first_lines(source)
        filled = [line for line in lines if not line.isspace()]
        if _JSON.match("".join(filled[:3])):
            return Json(self.context).read(source)
        if sum(bool(_LABEL.search(line)) for line in filled) > len(filled) / 2:
            return FastText(self.context).read(source)
        for name, separator in (("tab", "\t"), ("comma", ","), ("semicolon", ";")):
            if filled and _is_table(separator, filled, source):
                return Delimited(self.context, separator=name).read(source)
        return Lines(self.context).read(source)


def _is_table(separator: str, lines: list[str], source: Source) -> bool:
    dialect = Dialect(separator)
    top = next((row for row in dialect.rows(lines[:5]) if len(row) > 1), [])
    if names_columns(top, source) and dialect.regularity(lines) > 0.5:
        return separator == "\t" or all(len(cell.split()) <= 3 and cell[:1] != " " for cell in top)
    if separator != "\t" or not any("\t" in line.strip() for line in lines):  # indented lines are no table
        return False
    # A quoted cell may hold line breaks, and the last of these rows may be cut at one.
    readings = (found.rows(lines) for found in (dialect, Dialect("\t", None)))
    return any(len(set(map(len, rows[:-1] if len(rows) > 20 else rows))) == 1 and len(rows[0]) > 1 for rows in readings)
