"""Parquet."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from zsdc_tui.sdk import Context, InputError, Source, Table, Values


@dataclass
class Parquet:
    context: Context

    def read(self, source: Source) -> Table:
        return Table(enumerate(_rows(source), 1))


def _rows(source: Source) -> Iterator[Values]:
    try:
        with source.path.open("rb") as raw, pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False) as file:
            groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
            source.check_expansion(sum(max(group.total_byte_size, group.num_rows) for group in groups))
            classes, size = _class_names(file.schema_arrow), 0
            for batch in file.iter_batches(_batch_size(groups), use_threads=False):
                source.check_expansion(size := size + batch.nbytes)
                names = batch.schema.names
                columns = [_values(batch.column(place), classes.get(name)) for place, name in enumerate(names)]
                yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{source.name} is damaged or not Parquet ({' '.join(str(error).split())}).") from None


def _batch_size(groups: list[Any]) -> int:
    """Few enough rows to hold even if each repeats a value as long as its column's whole dictionary."""
    longest = 1
    for chunk in (group.column(place) for group in groups for place in range(group.num_columns)):
        if chunk.has_dictionary_page:
            packed = chunk.data_page_offset - chunk.dictionary_page_offset
            longest = max(longest, packed * chunk.total_uncompressed_size // max(chunk.total_compressed_size, 1))
    return max(1, min(1000, 200_000_000 // longest))


def _class_names(schema: Any) -> dict[str, list[str]]:
    """Hugging Face stores a class as a number, and the names in the schema."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {name: about["names"] for name, about in features.items() if "names" in about}
    except (TypeError, KeyError, ValueError):
        return {}


def _values(column: Any, class_names: list[str] | None) -> list[Any]:
    """A column's values as JSON can hold them."""
    kind = column.type
    if class_names and pa.types.is_integer(kind):
        return list(map(dict(enumerate(class_names)).get, column.to_pylist()))
    if pa.types.is_timestamp(kind):  # Python has no nanoseconds
        column = column.cast(pa.timestamp("us", kind.tz), safe=False)
    elif pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        with suppress(pa.ArrowInvalid):  # older writers mark no column as text
            column = column.cast(pa.large_string())
    values: list[Any] = column.to_pylist()
    return (
        values
        if pa.types.is_string(column.type)
        else list(msgspec.json.decode(msgspec.json.encode(values, enc_hook=str)))
    )
