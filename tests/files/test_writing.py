"""What exporters write, and that an output is whole or absent."""

import errno
import json
import os
import stat
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml
from files.trips import JA, dataset, labelled, load, save, texts_in, write
from support import context_for

from zsdc_tui.registry import Registry, registry
from zsdc_tui.sdk import InputError, PluginError, StorageError
from zsdc_tui.workflow import reading, writing
from zsdc_tui.workflow.writing import check_output, exporter_for, whole

ROWS = [
    labelled(JA[0], "no", id="007"),
    labelled("=1+1", "null", "selected", id="8"),
    labelled("-5", None, None, id="9"),
]
BUILT_IN = [plugin.name for plugin in registry().plugins("exporter")]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "format", "expected"),
    [
        ("a.CSV.gz", None, "csv"),
        ("-", None, "jsonl"),
        ("a.json", None, "json"),
        ("a", "xlsx", "excel"),
        ("a", "labelstudio", "label-studio"),
    ],
)
def test_the_format_follows_the_name(name, format, expected):
    assert exporter_for(Path(name), format).name == expected


def test_an_unknown_extension_lists_the_known():
    with pytest.raises(InputError, match=r"\.parquet"):
        exporter_for(Path("a.docx"), None)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.csv", lambda path: pd.read_csv(path, dtype=str)),
        ("a.tsv.gz", lambda path: pd.read_csv(path, dtype=str, sep="\t")),
        ("a.jsonl", lambda path: pd.read_json(path, lines=True, dtype=False)),
        ("a.parquet", pd.read_parquet),
        ("a.xlsx", lambda path: pd.read_excel(path, dtype=str, engine="calamine")),
    ],
)
def test_pandas_reads_it(tmp_path, name, read):
    write(ROWS, tmp_path / name, settings={"csv.raw": True, "tsv.raw": True})
    frame = read(tmp_path / name)
    assert list(frame.columns) == list(ROWS[0])
    assert frame[["id", "text"]].values.tolist() == [[row["id"], row["text"]] for row in ROWS]


def test_formulas_are_guarded_and_counted(tmp_path):
    written = write([{"@head": "=1+1"}, {"@head": -5}, {"@head": "-5 apples"}], tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes() == "\ufeff'@head\r\n'=1+1\r\n-5\r\n'-5 apples\r\n".encode()
    assert ": 3." in written.notes[0]


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx"])
def test_rows_may_differ_in_columns_and_types(tmp_path, name):
    rows = [{"text": "a", "id": 1}] * 600 + [{"text": "b", "id": "x", "names": ["é"], "big": 2**70 + 1}]
    write(rows, tmp_path / name)
    last = load(tmp_path / name).rows[-1]
    assert last == {"text": "b", "id": "x", "names": ["é"] if "parquet" in name else '["é"]', "big": str(2**70 + 1)}


def test_excel_refuses_what_it_would_cut(tmp_path):
    with pytest.raises(InputError, match="32,767"):
        write([labelled("😀" * 16_384)], tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="1,048,576"):
        write([ROWS[0]] * 1_048_576, tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_the_data_card_lists_columns_classes_and_counts(tmp_path):
    write(ROWS, tmp_path / "hf", "huggingface", test=dataset(ROWS[:1]), about=["Audited."])
    _, front, card = (tmp_path / "hf/README.md").read_text(encoding="utf-8").split("---\n", 2)
    features = {feature["name"]: feature["dtype"] for feature in yaml.safe_load(front)["dataset_info"]["features"]}
    assert list(features) == list(ROWS[0])
    assert features["label"] == {"class_label": {"names": {"0": "no", "1": "null"}}}
    assert "| null | 0 | 1 |" in card
    assert "Audited." in card
    assert texts_in(tmp_path / "hf") == [JA[0], "=1+1", "-5", JA[0]]


def test_fasttext_lines_are_segmented_and_defused(tmp_path):
    rows = [labelled("返金をお願いします", "a b"), labelled("x\n__label__y </s>", "a_b"), labelled("z", None, None)]
    written = write(rows, tmp_path / "a.txt", context=context_for("ja"))
    first, second = (tmp_path / "a.txt").read_text(encoding="utf-8").splitlines()
    assert first.startswith("__label__a%20b 返金 を ")
    assert second == r"__label__a_b x \__label__y \</s>"
    assert "no label: 1" in " ".join(written.notes)


def test_spacy_lists_every_class(tmp_path):
    write(ROWS[:2], tmp_path / "a.jsonl", "spacy")
    assert json.loads((tmp_path / "a.jsonl").read_bytes().splitlines()[0])["cats"] == {"no": 1.0, "null": 0.0}


def test_label_studio_gets_annotations_predictions_and_xml(tmp_path):
    written = write([labelled("t", '<a & "b">'), *ROWS[1:]], tmp_path / "a.json", "label-studio")
    tasks = json.loads(written.paths[0].read_bytes())
    assert [(len(task["annotations"]), len(task["predictions"])) for task in tasks] == [(1, 0), (0, 1), (0, 0)]
    assert [c.get("value") for c in ElementTree.parse(written.paths[1]).iter("Choice")] == ['<a & "b">', "null"]


@pytest.mark.parametrize("format", BUILT_IN)
def test_the_same_rows_give_the_same_bytes_with_normal_permissions(tmp_path, format):
    usual = save(tmp_path / "usual", "").stat().st_mode
    for run in "ab":
        (tmp_path / run).mkdir()
        write(ROWS, tmp_path / run / "out.gz", format, test=dataset(ROWS[:1]))
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert {(tmp_path / "a" / name).stat().st_mode for name in contents(tmp_path / "a")} == {usual}


def test_a_split_is_two_files_and_spares_the_inputs(tmp_path):
    written = write(ROWS, tmp_path / "a.csv.gz", test=dataset(ROWS[:1]))
    assert [(path.name, len(load(path).rows)) for path in written.paths] == [
        ("a.train.csv.gz", 3),
        ("a.test.csv.gz", 1),
    ]
    before = contents(tmp_path)
    with pytest.raises(InputError, match="input"):
        write(ROWS[:2], tmp_path / "a.csv.gz", test=dataset(ROWS), inputs=written.paths[1:])
    assert contents(tmp_path) == before


def test_stdout(capfdbinary):
    assert write([{"text": "é"}], Path("-")).paths == []
    assert capfdbinary.readouterr().out == '{"text":"é"}\n'.encode()


def test_what_must_stay_is_refused(tmp_path):
    given = save(tmp_path / "in/a.csv", "text\nx\n")
    (tmp_path / "link.csv").symlink_to(given)
    save(tmp_path / "renamed.csv", b"SQLite format 3\0")
    csv = exporter_for(given, None)
    for name, plugin, inputs, cause in [
        ("link.csv", csv, [given], "input"),
        ("in/a.csv", csv, [given.parent], "input"),
        ("p.zsdc", csv, [], "project"),
        ("renamed.csv", csv, [], "project"),
        ("in", csv, [], "is a folder"),
        ("in", None, [], "did not write"),
        ("gone/a.csv", csv, [], "does not exist"),
    ]:
        with pytest.raises((InputError, StorageError), match=cause):
            check_output(tmp_path / name, plugin, inputs)


def test_a_folder_is_replaced_only_while_it_is_all_ours(tmp_path):
    for name in "ab":
        with whole(tmp_path / "model") as new:
            save(new / name, name)
    assert [path.name for path in (tmp_path / "model").glob("[!.]*")] == ["b"]
    save(tmp_path / "model/notes.txt", "mine")
    with pytest.raises(InputError, match="did not write"):
        check_output(tmp_path / "model", None, [])


def test_a_failure_keeps_the_old_file_and_a_success_its_mode(tmp_path):
    path = save(tmp_path / "a.jsonl", "old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), whole(path) as new:
        save(new, "half")
        raise KeyboardInterrupt
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]
    write(ROWS, path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("format", BUILT_IN)
def test_a_full_disk_is_a_storage_error_and_leaves_nothing(tmp_path, format):
    resource = pytest.importorskip("resource")
    rows = [labelled(f"text {number**5}") for number in range(3000)]
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, before[1]))
    try:
        with pytest.raises(StorageError, match=os.strerror(errno.EFBIG)):
            write(rows, tmp_path / "out", format)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(tmp_path.iterdir())


PLUGINS = """
from zsdc_tui.sdk import Plugin, Table, hookimpl

class Mine:
    def __init__(self, context): pass
    def read(self, source):
        rows = {"good": [(1, {"text": "t"})], "shape": [{"text": "t"}], "fail": (1 / 0 for _ in "x")}
        return Table(rows[source.path.read_text()])
    def write(self, dataset, path):
        return []

@hookimpl
def zsdc_plugins():
    return [Plugin(kind, "mine", "", Mine, extensions=(".my.json",)) for kind in ("reader", "exporter")]
"""


def test_other_peoples_plugins_are_found_and_blamed(tmp_path, monkeypatch):
    own = Registry()
    own.add_file(save(tmp_path / "mine.py", PLUGINS))
    for module in (reading, writing):
        monkeypatch.setattr(module, "registry", lambda: own)
    assert texts_in(save(tmp_path / "a.MY.json", "good")) == ["t"]
    for content in ("shape", "fail"):
        with pytest.raises(PluginError, match="reader mine"):
            load(save(tmp_path / "a.my.json", content))
    with pytest.raises(PluginError, match="exporter mine wrote nothing"):
        write(ROWS, tmp_path / "b.my.json")
