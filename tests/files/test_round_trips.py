"""Any texts and class names survive export and import."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from files.trips import labelled, load, write
from hypothesis import example, given
from hypothesis import strategies as st

FORMATS = {
    "jsonl": "a.jsonl.gz",
    "json": "a.json",
    "csv": "a.csv",
    "tsv": "a.tsv",
    "excel": "a.xlsx",
    "parquet": "a.parquet",
    "huggingface": "a",
    "spacy": "a.jsonl",
    "prodigy": "a.jsonl",
    "doccano": "a.jsonl",
    "label-studio": "a.json",
}
AWKWARD = [
    *"'\"=+-@\t\r\n,;| \\%#\0\x1b\x85\u2028\ufeff\uffff", "text", "label", "null", "no", "NA", "007", "1e5", "%20",
    "_x000D_", "_x005F_", "<r>", "</r>", "&amp;", "__label__", "</s>", "---", "~{", "\x1b$B", "日本語", "😀", "é",
]  # fmt: skip
STRINGS = (
    st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), min_size=1, max_size=6).map("".join).filter(str.strip)
)
SOURCES = st.sampled_from(["human", "bulk", "selected", "model"])
ROWS = st.lists(
    st.builds(labelled, STRINGS, STRINGS, SOURCES) | st.builds(labelled, STRINGS, st.none(), st.none()),
    min_size=1,
    max_size=8,
)
EVERY_PIECE = [labelled(f"{a}x{a}", f"{a}y") for a in AWKWARD] + [
    labelled("<r>a & _x000D_\x1b</r>"),
    labelled("'=1", "_x005F_x000D\r"),
]


def back(rows, format, name, **fields):
    with TemporaryDirectory() as folder:
        write(rows, Path(folder, name), format, **fields)
        return load(Path(folder, name)).rows


def essence(rows):
    return [(row["text"], row["label"] or None, row["label_source"] or None) for row in rows]


@pytest.mark.parametrize("format", FORMATS)
@given(rows=ROWS)
@example(rows=EVERY_PIECE)
def test_texts_labels_and_who_gave_them_come_back(format, rows):
    fields = {"classes": []} if format == "label-studio" else {}  # its XML cannot hold control codes
    assert essence(back(rows, format, FORMATS[format], **fields)) == essence(rows)


@given(rows=st.lists(st.builds(labelled, STRINGS, STRINGS), min_size=1, max_size=8))
@example(rows=EVERY_PIECE)
def test_fasttext_keeps_labels_and_words(rows):
    def words(text):
        return text.replace("\0", " ").replace("\\", "").split()

    found = back(rows, "fasttext", "a.txt")
    assert [(words(row["text"]), row["label"]) for row in found] == [(words(row["text"]), row["label"]) for row in rows]
    assert all("label_source" not in row for row in found)


@pytest.mark.parametrize("format", FORMATS)
def test_own_columns_come_back_even_where_the_tool_uses_their_names(format):
    own = {"id": "007", "answer": "accept", "cats": "two", "meta": "m"}
    (row,) = back([labelled("t", "a", "model", **own)], format, FORMATS[format])
    assert row["label_source"] == "model"
    assert {name: row.get(f"input_{name}", row.get(name)) for name in own} == own
