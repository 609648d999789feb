"""JSON Lines and JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from zsdc_plugins.exporters.columns import batches
from zsdc_tui.sdk import Context, Dataset, Values


def write_lines(rows: Iterable[Values], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map(msgspec.json.Encoder().encode_lines, batches(rows)))


def write_array(rows: Iterable[Values], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, batch in enumerate(batches(rows)):
            file.write((b",\n" if number else b"\n") + b",\n".join(map(msgspec.json.encode, batch)))
        file.write(b"\n]\n")


@dataclass
class JsonLines:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        write_lines(dataset.rows(), path)
        return []


@dataclass
class JsonArray:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        write_array(dataset.rows(), path)
        return []
