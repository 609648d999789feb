"""Fits rows that may differ to formats whose columns are fixed."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal

import msgspec

from zsdc_tui.sdk import Dataset, Values

Kind = Literal["string", "int64", "float64", "bool", "strings"]
_KNOWN: dict[str, Kind] = {"confidence": "float64"}


def batches(rows: Iterable[Values], size: int = 500) -> Iterator[list[Values]]:
    rest = iter(rows)
    return iter(lambda: list(islice(rest, size)), [])


def as_text(value: object) -> str:
    """A string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def column_names(dataset: Dataset) -> list[str]:
    names: Values = {}
    for row in dataset.rows():
        names |= row
    return list(names or dataset.text_columns)


def column_kinds(*datasets: Dataset) -> dict[str, Kind]:
    """The one type that holds each column's values exactly. Where there is none, it is "string"."""
    found: dict[str, set[Kind]] = {}
    for batch in (batch for dataset in datasets for batch in batches(dataset.rows())):
        for name in dict.fromkeys(name for row in batch for name in row):
            values = [value for row in batch if (value := row.get(name)) is not None]
            found.setdefault(name, set()).update(_kinds(values))
    return {name: _common(name, kinds) for name, kinds in found.items()} or dict.fromkeys(
        datasets[0].text_columns, "string"
    )


def _kinds(values: list[Any]) -> Iterator[Kind]:
    for kind in set(map(type, values)):
        if kind is int:
            yield "int64" if all(abs(value) < 2**63 for value in values if type(value) is int) else "string"
            if any(abs(value) > 2**53 for value in values if type(value) is int) and float in map(type, values):
                yield "string"
        elif kind is list and all(type(item) is str for value in values if type(value) is list for item in value):
            yield "strings"
        else:
            yield "bool" if kind is bool else "float64" if issubclass(kind, float) else "string"


def _common(name: str, kinds: set[Kind]) -> Kind:
    if kinds == {"int64", "float64"}:
        return "float64"
    return "string" if len(kinds) > 1 else next(iter(kinds), _KNOWN.get(name, "string"))


def column(batch: list[Values], name: str, kind: Kind) -> list[Any]:
    """A column's values as its kind, with None where a row has none."""
    values = [row.get(name) for row in batch]
    if kind == "string":
        return [value if value is None or type(value) is str else as_text(value) for value in values]
    return [value if value is None else float(value) for value in values] if kind == "float64" else values
