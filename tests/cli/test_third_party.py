"""Plugins by other people: from a file while developing, and installed."""

import os
import subprocess
import sys

import pytest
from support import CLASS_FILES, FILES, ROOT, read_jsonl, zsdc

from zsdc_tui import Model, PluginError, Project, list_plugins
from zsdc_tui.sdk.contracts import check_plugin

NINE = ROOT / "tests/fixtures/nine_kinds.py"
FAULTY = """
import numpy as np
from zsdc_tui.sdk import Fit, Plugin, Scores, hookimpl

class Faulty:
    def __init__(self, context): ...
    def fit(self, corpus, task, rng): {body}
    def select(self, ranking): ...

@hookimpl
def zsdc_plugins():
    return [Plugin("selector", "faulty", "", Faulty)]
"""


@pytest.mark.parametrize(
    "plugin", [p for p in list_plugins().plugins if p.kind != "reader"], ids=lambda p: f"{p.kind}-{p.name}"
)
def test_built_ins_keep_their_contracts(plugin):
    check_plugin(plugin)


@pytest.mark.parametrize("plugin", [p for p in list_plugins().plugins if p.kind == "reader"], ids=lambda p: p.name)
def test_built_in_readers_keep_their_contract(plugin, tmp_path):
    extension = plugin.extensions[0] if plugin.extensions else ".txt"
    with Project.temporary() as project:
        project.import_rows(
            [{"text": "A first text", "label": "a"}, {"text": "And one more", "label": "b"}], label="label"
        )
        (sample,) = project.export(f"{tmp_path}/sample{extension}").paths
    check_plugin(plugin, sample)


def test_all_nine_kinds_come_from_one_file(tmp_path):
    def run(*arguments):
        return zsdc(*arguments, "--plugin", NINE, cwd=tmp_path).stdout

    (tmp_path / "in.piped").write_text("aa ab|ba bb|ac aa|bb bc")
    choices = ["--tokenizer", "spaces", "--embedder", "initials", "--selector", "closest", "--project", "p.zsdc"]
    run("label", "in.piped", "-c", "a", "-c", "b", *choices, "-o", "out.piped")
    assert (tmp_path / "out.piped").read_text() == "a|b|a|b"
    assert '"reason":"it is next"' in run("queue", "p.zsdc", "--sampler", "in-turn", "--explain")
    run("train", "p.zsdc", "--classifier", "centres", "-o", "model")
    run("predict", "model", "in.piped", "-o", "predicted.piped")
    assert (tmp_path / "predicted.piped").read_text() == "a|b|a|b"
    run("discover", "p.zsdc", "--clusterer", "by-axis", "--labeler", "first-word", "-o", "groups.jsonl")
    assert [row["cluster_name"][0] for row in read_jsonl(tmp_path / "groups.jsonl")] == list("abab")

    # Neither the project nor the model remembers the path, so opening them runs no code.
    assert "There is no" in zsdc("select", "p.zsdc", cwd=tmp_path, check=False).stderr
    with pytest.raises(PluginError, match="no tokenizer named 'spaces'"):
        Model.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("body", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("return Fit(Scores(np.ones((2, 2))), None)", "501 × 7"), ("return 1", "a Fit")],
)
def test_a_faulty_plugin_is_named_and_changes_nothing(project_path, tmp_path, body, cause):
    (tmp_path / "faulty.py").write_text(FAULTY.format(body=body))
    before = project_path.read_bytes()
    done = zsdc("select", project_path, "--plugin", tmp_path / "faulty.py", "--selector", "faulty", check=False)
    assert done.returncode == 1
    assert "The selector faulty failed" in done.stderr
    assert cause in done.stderr
    assert project_path.read_bytes() == before
    with Project.open(project_path) as project:
        assert project.is_current()


def test_the_example_installs_and_runs_beside_a_broken_package(tmp_path):
    example, site = ROOT / "examples/zsdc-keywords", tmp_path / "site"
    install = ["install", "-q", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, example]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    (info := site / "broken-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[zsdc]\nbroken = broken\n")
    (site / "broken.py").write_text("import a_module_that_is_not_there")
    env = os.environ | {"PYTHONPATH": str(site)}

    listed = zsdc("plugins", env=env).stdout
    assert "keywords" in listed
    assert "No module named 'a_module_that_is_not_there'" in listed
    out = tmp_path / "out.jsonl"
    zsdc("label", FILES["en"], "--classes", CLASS_FILES["en"], "--selector", "keywords", "-o", out, env=env)
    proposed = [row["label"] == row["gold"] for row in read_jsonl(out) if row["label"]]
    assert sum(proposed) > 0.4 * len(proposed) > 0
    own_tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", example / "test_keywords.py"]
    subprocess.run(own_tests, check=True, capture_output=True, env=env, cwd=tmp_path)
