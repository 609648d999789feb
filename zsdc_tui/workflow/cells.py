"""The columns and cells of users' rows."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from zsdc_tui.sdk import InputError, Values
from zsdc_tui.sdk.shape import fold

_SURROGATE = re.compile("[\ud800-\udfff]")


def find_column(name: str, columns: Sequence[str], where: str) -> str:
    """The column so named, in any case."""
    found = [column for column in columns if column == name] or [c for c in columns if fold(c) == fold(name)]
    if not found:
        raise InputError(f"{where} has no column {name!r}.", f"Its columns are: {', '.join(columns)}.")
    return found[0]


def text_of(values: Values, columns: Sequence[str]) -> str:
    return "\n".join(filter(None, (cell_text(values.get(column)) for column in columns)))


def cell_text(value: object) -> str:
    """A cell as a person would type it."""
    return "" if value is None else value if isinstance(value, str) else msgspec.json.encode(value).decode()


def mended(value: Any) -> Any:
    """With U+FFFD for each lone surrogate, which SQLite and UTF-8 both refuse."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {mended(key): mended(item) for key, item in value.items()}
    return [mended(item) for item in value] if isinstance(value, list) else value
