"""The installed command, as users run it."""

import json
import os
import pty
import subprocess
import sys

import pytest
from support import CLASS_FILES, FILES, ZSDC, read_jsonl, sample_rows, write_jsonl, zsdc

HEAVY = {"numpy", "scipy", "sklearn", "textual", "onnxruntime", "torch", "gensim", "tokenizers", "sudachipy"}
MODELS = {"onnxruntime", "torch", "gensim", "tokenizers", "sklearn"}


def imported_by(*args):
    done = zsdc(*args, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time")}


def test_help_and_version_load_nothing_heavy():
    assert "typer" in imported_by("--help")
    assert not HEAVY & imported_by("--help")
    assert zsdc("--version").stdout.startswith("zsdc 0.")


def test_an_up_to_date_project_loads_no_model(project_path, tmp_path):
    for command in (["status"], ["queue"], ["export", "-o", tmp_path / "out.jsonl"]):
        assert not MODELS & imported_by(command[0], project_path, *command[1:])


@pytest.mark.parametrize("language", ["en", "ja"])
def test_label_repeats_exactly_and_leaves_nothing_behind(language, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    for name in ("a.csv", "b.csv"):
        arguments = [FILES[language], "--classes", CLASS_FILES[language], "-o", name, "--seed", 3]
        done = zsdc("label", *arguments, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)})
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"a.csv", "b.csv"}
    assert done.stdout == ""
    assert json.loads(zsdc("evaluate", tmp_path / "a.csv", "--gold", "gold", "--json").stdout)["agreement"] > 0.65


def test_review_from_a_script(project_path, tmp_path):
    rows = [json.loads(line) for line in zsdc("queue", project_path, "-n", 3).stdout.splitlines()]
    assert set(rows[0]) == {"id", "text", "gold", "key", "label", "confidence", "label_source"}
    answers = [{"key": rows[0]["key"], "label": "bug"}, rows[1] | {"answer": "reject"}]
    zsdc("decide", project_path, "-", input="".join(json.dumps(answer) + "\n" for answer in answers))
    everything = {
        row["id"]: row for row in map(json.loads, zsdc("export", project_path, "--all", "-o", "-").stdout.splitlines())
    }
    assert everything[rows[0]["id"]]["label_source"] == "human"
    assert everything[rows[1]["id"]]["label"] != rows[1]["label"]
    zsdc("undo", project_path)
    assert json.loads(zsdc("status", project_path, "--json").stdout)["reviewed"] == 0


def test_audit_from_a_script(project_path, tmp_path):
    assert "0 of 40" in zsdc("audit", project_path, "-n", 40).stdout
    rows = [json.loads(line) for line in zsdc("queue", project_path, "--audit", "-n", 99).stdout.splitlines()]
    assert {row["label"] for row in rows} == {None}
    answers = [{"key": r["key"], "label": r["gold"], "answer": "none" if r["gold"] == "other" else ""} for r in rows]
    zsdc("decide", project_path, write_jsonl(tmp_path / "a.jsonl", answers))
    assert "95% interval" in zsdc("audit", project_path).stdout


def test_classes_are_shown_as_typed(project_path):
    zsdc("classes", project_path, "add", "[/bold] \x1b[31m: odd", "--keywords", "a, b")
    zsdc("classes", project_path, "rename", "bug", "defect")
    listed = zsdc("classes", project_path, "merge", "returns", "delivery").stdout
    assert "[/bold] ␛[31m" in listed
    assert "defect" in listed
    assert len(json.loads(zsdc("status", project_path, "--json").stdout)["classes"]) == 7
    assert zsdc("classes", project_path, "rename", "defect", check=False).returncode == 2


def test_other_takes_what_fits_no_class(tmp_path):
    rows = [row for row in sample_rows("ja") if row["gold"] in ("スポーツ", "政治", "天気・災害")]
    file = write_jsonl(tmp_path / "in.jsonl", rows)
    zsdc("label", file, "-c", "スポーツ", "-c", "政治", "--other", "その他", "-o", tmp_path / "out.jsonl")
    others = [row["gold"] for row in read_jsonl(tmp_path / "out.jsonl") if row["label"] == "その他"]
    assert others.count("天気・災害") > len(others) / 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv", "-c", "a", "-c", "b"], "missing.csv does not exist"),
        ([FILES["en"], "-c", "a"], "at least two classes"),
        ([FILES["en"], "-c", "a", "-c", "A"], "Two classes are named"),
        (["blank.csv", "-c", "a", "-c", "b"], "empty"),
        ([FILES["en"], "-c", "a", "-c", "b", "--selector", "nope"], "Choose from: refine"),
        ([FILES["en"], "-c", "a", "-c", "b", "--set", "margin.cap=many"], "whole number"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(arguments, cause, tmp_path):
    (tmp_path / "blank.csv").write_text("id,text\n1,\n")
    done = zsdc("label", *arguments, "-o", "out.jsonl", "--project", "p.zsdc", cwd=tmp_path, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["blank.csv"]


def test_a_project_remembers_plugins_and_options_but_not_raw(project_path, tmp_path):
    zsdc("select", project_path, "--selector", "margin", "--set", "margin.cap=4")
    zsdc("import", project_path, write_jsonl(tmp_path / "more.jsonl", [{"text": "=1+1"}]))
    for flags, cell in ((["--raw"], ",=1+1"), ([], ",'=1+1")):
        assert cell in zsdc("export", project_path, "--all", "--format", "csv", "-o", "-", *flags).stdout
    status = zsdc("status", project_path).stdout
    assert "selector margin" in status
    assert "1.00" in status  # the class-to-class cosines
    assert 0 < json.loads(zsdc("status", project_path, "--json").stdout)["selected"] <= 28


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_bars_and_a_table_of_groups(tmp_path):
    ours, theirs = pty.openpty()
    command = [*ZSDC, "discover", FILES["en"], "-k", "4", "-o", tmp_path / "out.jsonl"]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "150"}):
        os.close(theirs)
        seen = b""
        while b"and wrote" not in seen:
            seen += os.read(ours, 65536)
    os.close(ours)
    assert b"Embedding" in seen
    assert b"most typical" in seen


def test_shell_completion():
    asked = {"_ZSDC_COMPLETE": "complete_bash", "COMP_WORDS": "zsdc ex", "COMP_CWORD": "1"}
    assert zsdc(env=os.environ | asked).stdout.split() == ["export"]
