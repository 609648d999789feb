"""Tables and plain text, as people save them."""

import csv
import gzip
import io
import sys
import tempfile

import pytest
from files.trips import EN, JA, json_lines, load, save, texts_in

from zsdc_tui.sdk import InputError
from zsdc_tui.workflow.reading import TextColumnError, read_class_lines

ODD = ["NA", "None", "007", "=1+1", "red \x1b[31m text", "one\u2028line", 'a,\r\nb "c"', "a+ZeVnLIqe- b", "nul\0"]


def table(texts=EN, header=("id", "text"), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([*([header] if header else []), *enumerate(texts, 1)])
    return out.getvalue()


SAVED = {
    "bom.csv": (table().encode("utf-8-sig"), EN),
    "western.csv": (table(delimiter=";").encode("cp1252"), EN),
    "japanese.csv": (table(JA, ("番号", "お問い合わせ")).encode("cp932"), JA),
    "euc.csv": (table(JA[1:]).encode("euc_jp"), JA[1:]),
    "unicode.txt": (table(JA, delimiter="\t").encode("utf-16"), JA),
    "late-accent.csv": (table(["plain"] * 40_000 + EN).encode("cp1252"), ["plain"] * 40_000 + EN),
    "CAPITALS.CSV": (table(header=("ID", " Text ")), EN),
    "own-name.csv": (table(header=("ticket", "what happened")), EN),
    "headerless.csv": (table(header=None), EN),
    "headerless.txt": (table(header=None, delimiter="\t"), EN),
    "categories.csv": ("".join(f"feedback,{text}\n" for text in EN[1:]), EN[1:]),
    "titled.txt": ("Export\t\n" + table(header=("No.", "what happened"), delimiter="\t"), EN),
    "index.csv": (table(header=("", "text")), EN),
    "titles.csv": ("sep=;\r\nComment\r\n;\r\n" + table(delimiter=";") + ";\r\n  \r\n", EN),
    "old-mac.csv": (table(lineterminator="\r"), EN),
    "bars.csv": (table(delimiter="|"), EN),
    "padded.csv": ('id, text\n1, "a, b"\n2, c\n', ["a, b", "c"]),
    "single-quotes.csv": ("1;'one; it''s so'\n2;two is too\n", ["one; it's so", "two is too"]),
    "unquoted.tsv": ('id\ttext\n1\t"Hi" she said\n2\t"open\n3\tshut"\n', ['"Hi" she said', '"open', 'shut"']),
    "one-column.csv": ("text\nfirst, with a comma\nsecond, too\n", ["first, with a comma", "second, too"]),
    "bare-list.csv": ("\n".join(EN), EN),
    "odd.csv": (table(ODD), ODD),
    "long.csv": (table(["word " * 80_000, "short"]), ["word " * 80_000, "short"]),
    "packed.csv.GZ": (gzip.compress(table().encode()), EN),
    "lines.txt": ("\r\n\r\n".join([*EN, "one\u2028line\twith a tab"]), [*EN, "one\u2028line\twith a tab"]),
    "indented.txt": ("\tone\n\ttwo\n", ["\tone", "\ttwo"]),
    "fast.txt": ("__label__a one two\n__label__b three\n", ["one two", "three"]),
}  # fmt: skip


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_its_texts(tmp_path, name):
    content, texts = SAVED[name]
    assert texts_in(save(tmp_path / name, content)) == texts


DAMAGED = {
    "empty.csv": ("", "is empty"),
    "blank.txt": ("\n \n", "is empty"),
    "header-only.csv": ("id,text\n", "is empty"),
    "open-quote.csv": ('id,text\n1,fine\n2,"never closed\n3,swallowed\n', "line 3: a quote"),
    "extra-cell.csv": ('id,text\n1,"two\nlines"\n2,one,too many\n', "line 4: the row has 3 cells"),
    "cut.csv.gz": (gzip.compress(table().encode())[:-9], "damaged gzip"),
    "bad-byte.csv": (table(JA).encode() + b"4,\xff\n", "line 5: this is not"),
    "picture.png": (b"\x89PNG", "No reader knows"),
    "corpus.tar.gz": (gzip.compress(b"x"), "archive"),
    "fake.xlsx": ("text\nhello\n", "not a workbook"),
    "fake.parquet": ("text\nhello\n", "not Parquet"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_named(tmp_path, name):
    content, cause = DAMAGED[name]
    with pytest.raises(InputError, match=cause) as caught:
        load(save(tmp_path / name, content))
    assert name in str(caught.value)


def test_a_missing_file_and_an_unknown_encoding_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv does not exist"):
        load(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="no encoding 'base64'"):
        load(save(tmp_path / "a.csv", table()), encoding="base64")


def test_the_encoding_can_be_named(tmp_path):
    assert texts_in(save(tmp_path / "a.txt", "Καλημέρα".encode("cp737")), encoding="cp737") == ["Καλημέρα"]


def test_no_cell_is_lost_to_a_repeated_or_missing_name(tmp_path):
    content = "text,note,note,,\none,a,b,c,\ntext,note,note,,\ntwo,d\n"
    found = load(save(tmp_path / "a.csv", content))
    assert [list(row.values()) for row in found.rows] == [["one", "a", "b", "c"], ["two", "d"]]
    assert found.skipped == [(3, "repeats the header")]


def test_two_prose_columns_are_offered_and_can_be_joined(tmp_path):
    path = save(tmp_path / "a.csv", "id,Subject,Body\n1,The app will not start,It closes as soon as I open it\n")
    with pytest.raises(TextColumnError, match=r"'Body'.*'Subject'") as caught:
        load(path)
    assert caught.value.columns == ("Body", "Subject", "id")
    assert load(path, text=("subject", "3")).text_columns == ("Subject", "Body")
    with pytest.raises(TextColumnError, match="no column 'nope'"):
        load(path, text=("nope",))


def test_a_file_of_decisions_needs_no_text(tmp_path):
    path = save(tmp_path / "a.csv", "key,label\n1,billing\n")
    assert load(path, need_text=False).rows == [{"key": "1", "label": "billing"}]


def test_options_settle_what_is_ambiguous(tmp_path):
    path = save(tmp_path / "a.csv", "text\nmore,text\n")
    assert texts_in(path, {"csv.header": "none", "csv.separator": "none"}) == ["text", "more,text"]
    assert texts_in(save(tmp_path / "b.txt", "a\tb\nc\td\n"), format="lines") == ["a\tb", "c\td"]


@pytest.mark.parametrize("content", [table(), json_lines({"text": t} for t in EN), "\n".join(EN)])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_stdin_is_known_by_its_content_and_leaves_no_copy(tmp_path, monkeypatch, content, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(content.encode()))))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert texts_in("-") == EN
    assert not list(tmp_path.iterdir())


def test_a_folder_has_a_document_in_each_text_file(tmp_path):
    files = {"b/2": EN[0].encode("cp1252"), "a/x/1.txt": "one\r\ntwo\r\n", "a/.hidden": "", "c.png": "", "README": ""}
    for name, content in files.items():
        save(tmp_path / name, content)
    found = load(tmp_path)
    assert [(row["folder"], row["text"]) for row in found.rows] == [("a/x", "one\ntwo"), ("b", EN[0])]
    assert len(found.skipped) == 2


def test_livedoor_articles_are_taken_apart(tmp_path):
    save(tmp_path / "news/1.txt", f"http://example.com/1/\n2010-01-24T18:10:00+0900\n見出し\n{JA[0]}\n\n{JA[1]}\n")
    save(tmp_path / "news/LICENSE.txt", "利用条件")
    assert texts_in(tmp_path) == [f"見出し\n{JA[0]}\n\n{JA[1]}"]


CLASSES = ["billing: charges, fees; refunds", "bug report", "返品: 商品の返送や交換"]
CLASS_FILES = {
    "plain.txt": "\n\n".join(CLASSES),
    "windows.txt": "\r\n".join(CLASSES).encode("utf-16"),
    "japanese.txt": "\r\n".join(CLASSES).encode("cp932"),
    "plain.csv": "\n".join(CLASSES),
    "quoted.txt": "\n".join(f'"{line}"' for line in CLASSES).encode("utf-8-sig"),
    "column.csv": "Class\n" + "\n".join(f'"{line}"' for line in CLASSES),
    "tabs.txt": "\n".join(line.replace(": ", "\t") for line in CLASSES),
    "table.csv": 'id,name,description\n1,billing,"charges, fees;\nrefunds"\n2,bug report,\n3,返品,商品の返送や交換\n',
    "headerless.csv": 'billing;"charges, fees; refunds"\nbug report;\n返品;商品の返送や交換\n',
}


@pytest.mark.parametrize("name", CLASS_FILES)
def test_a_classes_file_gives_its_lines(tmp_path, name):
    assert read_class_lines(save(tmp_path / name, CLASS_FILES[name])) == CLASSES


def test_a_list_of_names_keeps_commas_and_a_class_called_name(tmp_path):
    names = ["name", "toys, games", '"new" items']
    assert read_class_lines(save(tmp_path / "a.txt", "\n".join(names))) == names
