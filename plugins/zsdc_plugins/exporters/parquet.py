"""Parquet."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from zsdc_plugins.exporters.columns import batches, column, column_kinds
from zsdc_tui.sdk import Context, Dataset


@dataclass
class Parquet:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        kinds = column_kinds(dataset)
        schema = pa.schema({name: pa.list_(pa.string()) if kind == "strings" else kind for name, kind in kinds.items()})
        with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
            for batch in batches(dataset.rows(), 20_000):
                writer.write_table(pa.table([column(batch, name, kind) for name, kind in kinds.items()], schema=schema))
        return []
