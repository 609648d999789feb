"""Past a limit, a file is refused within a cap on memory and time."""

import gzip
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files.trips import load, save
from xlsxwriter import Workbook

from zsdc_tui.sdk import InputError

CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from zsdc_tui.sdk import InputError
from zsdc_tui.workflow.reading import ReadOptions, open_table
try:
    with open_table(sys.argv[1], ReadOptions(), {}) as incoming:
        for row in incoming.rows:
            pass
except InputError as error:
    print(error)
"""


def far_cell(path):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "far")


def one_string_many_times(path):
    with Workbook(path) as book:
        book.add_worksheet().write_column("A1", ["x" * 32_000] * 40_000)


def one_value_many_times(path):
    column = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * 20_000_000])
    pq.write_table(pa.table({"text": column}), path, compression="zstd", store_schema=False, write_statistics=False)


BEYOND = {
    "zeros.csv.gz": (lambda path: save(path, gzip.compress(b"0" * 10_000_000) * 500), "expands"),
    "line.txt": (lambda path: save(path, b"word " * 13_000_000), "longer than"),
    "cell.csv": (lambda path: save(path, b'id,text\n1,"' + (b"word " * 1000 + b"\n") * 13_000), "longer than"),
    "value.json": (lambda path: save(path, b'[{"text": "' + b"word " * 26_000_000), "longer than"),
    "columns.csv": (lambda path: save(path, b"text" + b",a" * 30_000_000), "columns"),
    "deep.jsonl": (lambda path: save(path, '{"text": "a"}\n{"a": ' + "[" * 1_000_000), "100 levels"),
    "far.xlsx": (far_cell, "cells"),
    "repeated.xlsx": (one_string_many_times, "expands"),
    "repeated.parquet": (one_value_many_times, "expands"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", BEYOND)
def test_refused_under_a_cap(tmp_path, name):
    make, cause = BEYOND[name]
    make(tmp_path / name)
    done = subprocess.run([sys.executable, "-c", CAPPED_READ, tmp_path / name], capture_output=True, text=True)
    (tmp_path / name).unlink()
    assert name in done.stdout, done.stderr[-500:]
    assert cause in done.stdout.replace(str(tmp_path / name), "")


@pytest.mark.parametrize("layout", ["{}", "[{}]"])
def test_json_may_nest_one_hundred_levels(tmp_path, layout):
    def nested(levels):
        row = '{"text": "a", "deep": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"
        return save(tmp_path / "a.json", layout.format(row))

    assert len(load(nested(100)).rows) == 1
    with pytest.raises(InputError, match="100 levels"):
        load(nested(101))
