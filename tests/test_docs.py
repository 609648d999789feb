"""The docs' commands and code run as written."""

import os
import re
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize(
    ("page", "language", "runner", "made"),
    [
        ("docs/tutorial.md", "sh", ["bash", "-euo", "pipefail", "-c"], "dataset/test.jsonl"),
        ("docs/plugins.md", "sh", ["bash", "-euc"], "keywords.jsonl"),
        ("docs/api.md", "python", [sys.executable, "-c"], "api-model/model.json"),
    ],
)
def test_a_page_runs(page, language, runner, made, tmp_path):
    for folder in ("sample_data", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([*runner, "\n".join(blocks)], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / made).stat().st_size


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_use_real_options(page):
    text, reference = page.read_text(encoding="utf-8"), (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    code = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", " ")
    for line in re.findall(r"^zsdc \w(?!.*--plugin).*", code, re.MULTILINE):
        assert f"### `zsdc {line.split()[1]}" in reference, line
        for name in [*re.findall(r" (--[a-z]+)", line), *re.findall(r"--set ([\w.-]+)=", line)]:
            assert re.search(rf"[` ]{name}\b", reference), line


def test_the_reference_is_current():
    written = runpy.run_path(str(ROOT / "docs/make_reference.py"))["page"]()
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == written, "run docs/make_reference.py"


def test_the_wheel_holds_all_that_an_install_needs(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    sources = [*(ROOT / "zsdc_tui").rglob("*.*"), *(ROOT / "plugins/zsdc_plugins").rglob("*.*")]
    wanted = {path.relative_to(ROOT).as_posix().removeprefix("plugins/") for path in sources if path.suffix != ".pyc"}
    assert wanted | {"zsdc_tui/py.typed", "zsdc_tui/sample_data/news_ja/news.csv"} <= names
