"""The installed command, in a real terminal."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import CLASS_FILES

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
ZSDC = str(Path(sys.executable).with_name("zsdc"))


class Terminal:
    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8").stdout

    def start(self, folder, *arguments):
        self.tmux("new-session", "-d", "-x", 80, "-y", 24, "-c", folder, "env", ZSDC, *arguments)

    def press(self, *keys, until):
        if keys:
            self.tmux("send-keys", *keys)
        deadline = time.monotonic() + 60
        while until not in " ".join((screen := self.tmux("capture-pane", "-p")).split()):
            assert screen, "the app has ended"
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)


@pytest.fixture
def terminal(tmp_path_factory):
    yield (terminal := Terminal(tmp_path_factory.mktemp("t") / "s"))
    terminal.tmux("kill-server")


def rows_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_three_accepts_survive_kill_9(terminal, tmp_path):
    terminal.start(tmp_path, "demo")
    terminal.press(until="asked because")
    terminal.press("a", "a", "a", until="reviewed 3")
    os.kill(int(terminal.tmux("display-message", "-p", "#{pane_pid}")), signal.SIGKILL)
    project = Path(os.environ["ZSDC_STATE"], "support.zsdc")
    subprocess.run([ZSDC, "export", project, "--reviewed", "-o", tmp_path / "out.jsonl"], check=True)
    assert [row["label_source"] for row in rows_of(tmp_path / "out.jsonl")] == ["human"] * 3


def test_the_whole_job_in_japanese(terminal, data_file, tmp_path):
    data_file("ja")
    terminal.start(tmp_path)
    terminal.press(until="Open a file")
    terminal.press("Enter", "texts", "Enter", until="gold")
    terminal.press("Enter", until="What classes")
    terminal.press("f", CLASS_FILES["ja"], "Enter", until="6 classes")
    terminal.press("R", until="asked because")
    terminal.press("ａ", "２", "l政治", "Enter", until="reviewed 3")
    terminal.press("E", "Enter", until="Exported")
    terminal.tmux("send-keys", "C-q")
    rows = rows_of(tmp_path / "texts-labelled.jsonl")
    assert {"経済", "政治"} <= {row["label"] for row in rows if row["label_source"] == "human"}
    assert len(rows) > 20
