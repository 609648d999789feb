"""Excel workbooks."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from zsdc_plugins.exporters.columns import as_text, column_names
from zsdc_tui.sdk import Context, Dataset, InputError

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
_ESCAPED = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_REMEDY = "Write JSON Lines, CSV or Parquet instead."


@dataclass
class Excel:
    context: Context

    def write(self, dataset: Dataset, path: Path) -> list[str]:
        if dataset.count >= MOST_ROWS:
            raise InputError(f"A sheet holds {MOST_ROWS:,} rows, too few for {dataset.count:,} and a header.", _REMEDY)
        names = column_names(dataset)
        if len(names) > MOST_COLUMNS:
            raise InputError(f"A sheet holds {MOST_COLUMNS:,} columns, and there are {len(names):,}.", _REMEDY)
        with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as scratch:
            workbook = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
            workbook.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
            sheet = workbook.add_worksheet("data")
            # The library's own escapes can run into a text's "_x000D", and change it.
            sheet._escape_control_characters = lambda text: _ESCAPED.sub(lambda c: f"_x{ord(c[0]):04X}_", text)
            sheet.freeze_panes(1, 0)
            for place, name in enumerate(names):
                sheet.set_column(place, place, 80 if name in dataset.text_columns else 14)
            try:
                for number, cells in enumerate(chain([names], (map(row.get, names) for row in dataset.rows()))):
                    for place, cell in enumerate(cells):
                        _write_cell(sheet, number, place, cell)
            except InputError:
                sheet.row_data_fh.close()
                raise
            try:
                workbook.close()
            except FileCreateError as error:
                raise error.args[0] from None
        return []


def _write_cell(sheet: Any, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, (int, float)) and abs(value) < 1e15:  # Excel keeps 15 digits
        sheet.write_number(row, column, value)
    elif value is not None:
        text = as_text(value)
        if len(text) > LONGEST_CELL // 2 and (length := len(text.encode("utf-16-le")) // 2) > LONGEST_CELL:
            raise InputError(f"Row {row:,} has {length:,} characters in a cell; Excel holds {LONGEST_CELL:,}.", _REMEDY)
        sheet.write_string(row, column, text)
