"""Workbooks and Parquet, as other programs write them."""

from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files.trips import EN, load, texts_in
from xlsxwriter import Workbook

from zsdc_tui.sdk import InputError
from zsdc_tui.workflow.reading import ReadOptions, open_table, read_class_lines

TABLE = [["id", "text"], *enumerate(EN)]


def workbook(path, corner=(0, 0), **sheets):
    with Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return path


def test_cells_keep_their_values_and_row_numbers(tmp_path):
    rows = [["Report"], [], ["id", "text", "day", "sum"], [7, "007", date(2024, 2, 1), 1.5]]
    with open_table(workbook(tmp_path / "a.xlsx", (2, 1), data=rows), ReadOptions(), {}) as incoming:
        assert list(incoming.rows) == [(6, {"id": 7, "text": "007", "day": "2024-02-01", "sum": 1.5})]


def test_notes_are_passed_over_and_two_tables_need_a_choice(tmp_path):
    assert texts_in(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], data=TABLE, blank=[])) == EN
    path = workbook(tmp_path / "b.xlsx", May=TABLE, June=TABLE[:2])
    with pytest.raises(InputError, match="May, June"):
        load(path)
    assert texts_in(path, {"excel.sheet": "June"}) == EN[:1]


def test_classes_come_from_a_workbook(tmp_path):
    path = workbook(tmp_path / "a.xlsx", classes=[["Name", "Description"], ["bug", "crashes, errors"], [2024]])
    assert read_class_lines(path) == ["bug: crashes, errors", "2024"]


def test_parquet_values_become_what_json_holds(tmp_path):
    columns = {
        "text": [b"007"],
        "when": [datetime(2024, 2, 1, 9, 30)],
        "price": [Decimal("1.10")],
        "score": [float("nan")],
        "tags": [[{"day": date(2024, 2, 1)}]],
        "label": [1],
    }
    about = {"huggingface": '{"info": {"features": {"label": {"names": ["no", "yes"]}, "text": {}}}}'}
    pq.write_table(pa.table(columns, metadata=about), tmp_path / "a.parquet")
    (row,) = load(tmp_path / "a.parquet").rows
    assert list(row.values()) == ["007", "2024-02-01T09:30:00", "1.10", None, [{"day": "2024-02-01"}], "yes"]
