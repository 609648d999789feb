"""Real processes, in trouble."""

import os
import resource
import shutil
import signal
import subprocess

import pytest
from soak import Soak
from support import ZSDC, sample_rows, write_jsonl, zsdc

from zsdc_tui import Project


def assert_whole(path, documents=501):
    with Project.open(path) as project:
        assert len(project.documents) == documents
        assert [past.key for past in project.review.history()] == [1]


@pytest.fixture
def decided(project):
    project.review.decide(1, "bug")
    return project.path


@pytest.fixture
def more(tmp_path):
    return write_jsonl(
        tmp_path / "more.jsonl", [{"text": f"{row['text']} {n}"} for n in range(12) for row in sample_rows()]
    )


def test_kill_9_at_random_moments(tmp_path):
    assert Soak(tmp_path).run(8).total() > 0


def test_a_full_disk(decided, more, tmp_path):
    def no_room(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    done = zsdc("import", decided, more, check=False, preexec_fn=no_room(decided.stat().st_size + 4096))
    assert (done.returncode, "the disk is full" in done.stderr) == (1, True)
    done = zsdc("export", decided, "--all", "-o", tmp_path / "out.jsonl", check=False, preexec_fn=no_room(4096))
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert not (tmp_path / "out.jsonl").exists()
    assert_whole(decided)


def test_a_read_only_folder(decided, more, tmp_path_factory):
    # Root may write anywhere, unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if prefix and not shutil.which("setpriv"):
        pytest.skip("root cannot be denied a write without setpriv")
    out = tmp_path_factory.mktemp("elsewhere") / "out.jsonl"
    decided.parent.chmod(0o555)
    try:
        refused, exported = (
            subprocess.run([*prefix, *ZSDC, *arguments], capture_output=True, text=True)
            for arguments in (["import", decided, more], ["export", decided, "--reviewed", "-o", out])
        )
    finally:
        decided.parent.chmod(0o755)
    assert (refused.returncode, exported.returncode) == (1, 0)
    assert "read-only" in refused.stderr
    assert_whole(decided)


def test_ctrl_c(decided, more):
    zsdc("import", decided, more)
    vectors = decided.with_name("p.zsdc-cache") / "vectors"
    before = len(list(vectors.rglob("*.npz")))
    with subprocess.Popen([*ZSDC, "select", decided], stderr=subprocess.PIPE, text=True) as process:
        while len(list(vectors.rglob("*.npz"))) == before:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.02)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert (process.returncode, said.strip().startswith("zsdc: Interrupted")) == (1, True)
    assert_whole(decided, 501 * 13)


def test_commands_and_an_open_project_at_once(project, tmp_path):
    files = [write_jsonl(tmp_path / f"{key}.jsonl", [{"key": key, "label": "bug"}]) for key in (1, 2, 3)]
    running = [subprocess.Popen([*ZSDC, "decide", project.path, file], stderr=subprocess.DEVNULL) for file in files]
    key = 3
    while key < 500 and any(process.poll() is None for process in running):
        project.review.decide(key := key + 1, "billing")
    assert [process.wait() for process in running] == [0, 0, 0]
    assert sorted(past.key for past in project.review.history()) == list(range(1, key + 1))
