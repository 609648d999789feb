"""Workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from zsdc_plugins.readers.grid import name_cells
from zsdc_tui.sdk import Context, InputError, Source, Table

MOST_CELLS = 50_000_000
_ROW = re.compile(rb"""\sr=["'][A-Za-z]*(\d{1,12})""")
_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,12})""")
_SHARED = re.compile(rb"""t=["']s["'][^>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})""")


@dataclass
class Excel:
    context: Context
    header: str = "auto"
    sheet: str = ""

    def read(self, source: Source) -> Table:
        try:
            if zipfile.is_zipfile(source.path):
                _check_size(source)
            with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
                sheet = self._sheet(workbook, source)
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            cause = f"{source.name} is damaged, locked with a password, or not a workbook ({error})."
            raise InputError(cause, "Open it in a spreadsheet and save it again.") from None
        if sheet is None or not sheet.height:
            return Table([])
        rows = (list(map(_value, cells)) for cells in sheet.iter_rows(preserve_errors=True))
        return name_cells(enumerate(rows, 1), source, self.header)

    def _sheet(self, workbook: CalamineWorkbook, source: Source) -> CalamineSheet | None:
        """The sheet that was asked for, or the one that plainly holds the data."""
        if self.sheet:
            if self.sheet not in workbook.sheet_names:
                known = ", ".join(workbook.sheet_names)
                raise InputError(f"{source.name} has no sheet {self.sheet!r}.", f"It has: {known}.")
            return workbook.get_sheet_by_name(self.sheet, load_merged_cells=False)
        sheets = [
            workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            for about in workbook.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        ]
        best = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
        rivals = [sheet.name for sheet in sheets if best and (sheet is best or _rivals(sheet, best))]
        if len(rivals) > 1:
            cause = f"{source.name} has tables on several sheets: {', '.join(rivals)}."
            raise InputError(cause, "Choose one with --set excel.sheet=NAME.")
        return best


def _rivals(sheet: CalamineSheet, best: CalamineSheet) -> bool:
    """Whether a smaller sheet is more than a few notes."""
    same_header = sheet.height > 1 and sheet.to_python(nrows=1) == best.to_python(nrows=1)
    return same_header or sheet.height > max(5, best.height / 20)


def _value(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**63 else cell
    if isinstance(cell, (str, int)):
        return cell
    return (
        cell.isoformat() if isinstance(cell, (date, time)) else cell.value if isinstance(cell, CellError) else str(cell)
    )


def _check_size(source: Source) -> None:
    """The library holds a sheet's whole rectangle, and a copy of a shared string for each cell that shows it."""
    with zipfile.ZipFile(source.path) as archive:
        parts = sorted(archive.infolist(), key=lambda part: "sharedstrings" not in part.filename.lower())
        source.check_expansion(sum(part.file_size for part in parts))
        lengths: list[int] = []
        size = cells = 0
        for part in parts:
            if "sharedstrings" in part.filename.lower():
                lengths = [len(string) for string in re.split(rb"<(?:\w+:)?si\b", archive.read(part))[1:]]
                continue
            height = width = 0
            for block in _blocks(archive, part):
                height = max(height, *map(int, set(_ROW.findall(block))), 0)
                width = max(width, *map(_column_number, set(_COLUMN.findall(block))), 0)
                size += sum(lengths[place] for place in map(int, _SHARED.findall(block)) if place < len(lengths))
            source.check_expansion(size)
            if (cells := cells + height * width) > MOST_CELLS:
                cause = f"{source.name} spans more than {MOST_CELLS:,} cells, which is the limit."
                raise InputError(cause, "Delete any cells far from the table, or save it as CSV.")


def _blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part's bytes, overlapping so that no tag is cut."""
    with archive.open(part) as file:
        block = b""
        while more := file.read(1 << 22):
            yield (block := block[-300:] + more)


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))))
