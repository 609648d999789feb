"""JSON and JSON Lines, whichever the file holds."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TextIO

import msgspec

from zsdc_plugins.readers.decoding import LONGEST_ROW, TOO_LONG, first_lines, open_text, read_lines, with_encoding
from zsdc_plugins.readers.tools import from_tool
from zsdc_tui.sdk import Context, InputError, Source, Table, Values
from zsdc_tui.sdk.shape import TEXT_NAMES, fold, peek

DEEPEST = 100
_TOO_DEEP = f"the JSON is nested more than {DEEPEST} levels deep, which is the limit"
_SPACE = re.compile(r"\s*")
# Slower than msgspec, but it takes what Python writes: NaN, and half of a surrogate pair.
_LENIENT = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
)

Numbered = Iterator[tuple[int, Values]]


@dataclass
class Json:
    context: Context

    def read(self, source: Source) -> Table:
        source = with_encoding(source)
        top = next((line.strip() for line in first_lines(source) if line.strip()), "")
        by_line = top.startswith("{") and top.endswith("}")
        first, rows = peek(_lines(source) if by_line else _values(source))
        if len(first) == 1:
            rows = _unwrapped(*first[0], source)
        return from_tool(Table(rows, encoding=source.encoding, format="jsonl" if by_line else "json"))


def _lines(source: Source) -> Numbered:
    decode = msgspec.json.Decoder(dict).decode
    for number, line in enumerate(read_lines(source), 1):
        try:
            row = decode(line)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            if line.isspace():
                continue
            try:
                row = _row(_LENIENT.decode(line.strip().lstrip("\ufeff")), number, source)
            except (ValueError, RecursionError) as error:
                raise _invalid(error, number, source) from None
        if len(line) > 2 * DEEPEST and ("[" in line or line.find("{", 1) > 0):
            _check_depth(row, number, source)
        yield number, row


class _Stream:
    """A window on a JSON text that is too long to hold."""

    def __init__(self, file: TextIO, source: Source) -> None:
        self.file, self.source = file, source
        self.text, self.place, self.line = "", 0, 1

    def next_mark(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            space = _SPACE.match(self.text, self.place)
            self.move_to(space.end() if space else self.place)
            if self.place < len(self.text) or not self._read_more():
                return self.text[self.place : self.place + 1]

    def take(self, mark: str) -> bool:
        found = self.next_mark() == mark
        self.place += found
        return found

    def row(self) -> tuple[int, Values]:
        self.next_mark()
        line = self.line
        while True:
            try:
                value, end = _LENIENT.raw_decode(self.text, self.place)
                break
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self.text) - 20
                if not (cut_short and self._read_more()):
                    self.move_to(error.pos)
                    raise _invalid(error, self.line, self.source) from None
            except (ValueError, RecursionError) as error:
                raise _invalid(error, line, self.source) from None
        if self.text.count("{", self.place, end) + self.text.count("[", self.place, end) > DEEPEST:
            _check_depth(value, line, self.source)
        self.move_to(end)
        return line, _row(value, line, self.source)

    def move_to(self, place: int) -> None:
        self.line += self.text.count("\n", self.place, place)
        self.place = place

    def _read_more(self) -> bool:
        held = len(self.text) - self.place
        if held > LONGEST_ROW:
            raise self.source.error(self.line, TOO_LONG, "Save the rows as JSON Lines, or as one array.")
        if more := self.file.read(max(held, 1_000_000)):
            self.text, self.place = self.text[self.place :] + more, 0
        return bool(more)


def _values(source: Source) -> Numbered:
    """The items of arrays, and objects that follow one another."""
    with open_text(source) as file:
        stream = _Stream(file, source)
        while stream.next_mark():
            if not stream.take("["):
                yield stream.row()
                continue
            while not stream.take("]"):
                yield stream.row()
                if not stream.take(",") and stream.next_mark() != "]":
                    raise source.error(stream.line, "this is not valid JSON (a comma or a closing bracket is missing)")


def _unwrapped(line: int, whole: Values, source: Source) -> Numbered:
    """The rows of a file that is one object: a list under a key, or columns as pandas writes them, or itself."""
    names = TEXT_NAMES | set(map(fold, source.text_columns))
    texts = [value for key, value in whole.items() if fold(key) in names]
    lists = [v for v in whole.values() if isinstance(v, list) and v and all(isinstance(item, dict) for item in v)]
    columns = {k: dict(enumerate(v)) if isinstance(v, list) else v for k, v in whole.items()}
    if len(lists) == 1 and not any(isinstance(text, str) for text in texts) and not isinstance(whole.get("data"), dict):
        return enumerate(lists[0], 1)
    if texts and all(isinstance(column, dict) for column in columns.values()):
        keys = dict.fromkeys(key for column in columns.values() for key in column)
        return enumerate(({name: column.get(key) for name, column in columns.items()} for key in keys), 1)
    return iter([(line, whole)])


def _row(value: object, line: int, source: Source) -> Values:
    if isinstance(value, dict):
        return value
    if isinstance(value, str) or value is None:
        return {"text": value}
    raise source.error(line, "a row must be a JSON object or a string", 'Write rows such as {"text": "..."}.')


def _check_depth(value: Any, line: int, source: Source) -> None:
    level = [value]
    for _ in range(DEEPEST):
        inside = (item for held in level for item in (held.values() if isinstance(held, dict) else held))
        if not (level := [item for item in inside if isinstance(item, (dict, list))]):
            return
    raise source.error(line, _TOO_DEEP)


def _invalid(error: Exception, line: int, source: Source) -> InputError:
    if isinstance(error, RecursionError):
        return source.error(line, _TOO_DEEP)
    detail = error.msg.removesuffix(" at").removesuffix(" starting") if isinstance(error, json.JSONDecodeError) else ""
    return source.error(line, f"this is not valid JSON ({detail.lower() or 'a number is too long'})")
