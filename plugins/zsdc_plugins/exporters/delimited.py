"""CSV and TSV that a spreadsheet opens as text."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from zsdc_plugins.exporters.columns import batches, column, column_names
from zsdc_plugins.exporters.formulas import FIRST_CHARACTERS, guard
from zsdc_tui.sdk import Context, Dataset


@dataclass
class Csv:
    context: Context
    raw: bool = False
    separator: ClassVar[str] = ","

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        names, guarded = column_names(dataset), 0

        def safe(cells: list[Any]) -> list[Any]:
            nonlocal guarded
            if not self.raw:
                for place in [place for place, cell in enumerate(cells) if cell and cell[0] in FIRST_CHARACTERS]:
                    cell, cells[place] = cells[place], guard(cells[place])
                    guarded += cell != cells[place]
            return cells

        with path.open("w", encoding="utf-8", newline="") as file:
            file.write("\ufeff")  # without it, Excel reads the file in the system's code page
            writer = csv.writer(file, delimiter=self.separator)
            writer.writerow(safe(list(names)))
            for batch in batches(dataset.rows()):
                writer.writerows(zip(*(safe(column(batch, name, "string")) for name in names), strict=True))
        note = (
            f"Cells that a spreadsheet would run as formulas, and so got a leading ': {guarded:,}. --raw leaves them."
        )
        return [note] if guarded else []


class Tsv(Csv):
    separator = "\t"
