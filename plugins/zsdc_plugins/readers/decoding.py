"""Bytes to lines of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TextIO

import chardet

from zsdc_tui.sdk import Source

LONGEST_ROW = 64_000_000  # characters: room for the longest document with every character escaped
TOO_LONG = f"the row is longer than {LONGEST_ROW:,} characters, which is the limit"
_BLOCK = 1 << 16
# Rarer code pages are left out: they fit any bytes, so they would win over a damaged file's true encoding.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jis_2004",
    "iso2022_jp_2", "cp1252", "cp1251", "gb18030", "big5hkscs", "cp949",
)  # fmt: skip


def with_encoding(source: Source) -> Source:
    """The source with its encoding settled."""
    if source.encoding:
        return source
    with source.path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        sample = bytearray(next(blocks, b""))
        for block in blocks:
            if not block.isascii():  # ASCII says nothing, and may run on for any length
                sample += block
            if len(sample) > 4_000_000:
                break
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    return replace(source, encoding=found["encoding"] or "utf-8")  # control codes make it name none


@contextmanager
def open_text(source: Source) -> Iterator[TextIO]:
    """The file past any byte-order mark, with its line ends as they are."""
    try:
        with source.path.open(encoding=source.encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError:
        with source.path.open(encoding=source.encoding, errors="replace") as file:
            pieces = iter(partial(file.readline, LONGEST_ROW), "")
            try:
                line = next((number for number, piece in enumerate(pieces, 1) if "\ufffd" in piece), 1)
            except UnicodeError:
                line = 1
        raise source.error(line, f"this is not {source.encoding} text", "Name the encoding with --encoding.") from None


def read_lines(source: Source) -> Iterator[str]:
    """Each line with its ending."""
    with open_text(source) as file:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_ROW + 1), ""), 1):
            if len(line) > LONGEST_ROW:
                raise source.error(number, TOO_LONG)
            yield line


def first_lines(source: Source) -> list[str]:
    """The whole lines of the file's beginning, or the beginning of its first line."""
    with open_text(source) as file:
        lines: list[str] = []
        room = 250_000
        while len(lines) < 500 and (line := file.readline(room)):
            room -= len(line)
            if room or not lines:
                lines.append(line)
        return lines
