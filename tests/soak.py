"""Kills zsdc at random moments, and checks that nothing was lost: python tests/soak.py [ROUNDS]"""

import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from support import ZSDC, read_jsonl, sample_classes, sample_rows, write_jsonl

from zsdc_tui import Project

ROWS = 20_000
# Decides documents one by one, as the app does, and prints each key once the call has returned.
DECIDER = """
import sys
from zsdc_tui import Project
with Project.open(sys.argv[1]) as project:
    for key in range(1, 400):
        project.review.decide(key, "bug")
        print(key, flush=True)
"""


class Soak:
    """Each step returns a command, and a check to make once that was killed."""

    def __init__(self, folder):
        self.folder, self.project = folder, folder / "work/p.zsdc"
        texts = [row["text"] for row in sample_rows()]
        rows = [{"text": f"{texts[n % 501]} {n}", "label": "bug"} for n in range(ROWS)]
        self.large, self.small = (
            write_jsonl(folder / "large.jsonl", rows),
            write_jsonl(folder / "small.jsonl", rows[:1100]),
        )

    def fresh(self, file=None, label=None):
        shutil.rmtree(self.project.parent, ignore_errors=True)
        self.project.parent.mkdir()
        with Project.open(self.project, create=True) as project:
            project.import_rows(sample_rows())
            project.classes.add(*sample_classes())
            project.review.decide(500, "billing")
            if file:
                project.import_files(file, label=label)

    def importing(self):
        def check(project, _):
            assert (len(project.documents), len(project.review.history())) in [(501, 1), (501 + ROWS, 1 + ROWS)]

        self.fresh()
        return [*ZSDC, "import", self.project, self.large, "--label", "label"], check

    def embedding(self):
        def check(project, _):
            assert sum(project.preview_export("all").by_class.values()) == 1601

        self.fresh(self.small)
        return [*ZSDC, "select", self.project], check

    def deciding(self):
        def check(project, printed):
            assert set(map(json.loads, printed.split(b"\n")[:-1])) <= {past.key for past in project.review.history()}

        self.fresh()
        return [sys.executable, "-c", DECIDER, self.project], check

    def exporting(self):
        out = self.project.with_name("out.jsonl")

        def check(*_):
            assert not out.exists() or len(read_jsonl(out)) == ROWS + 1

        self.fresh(self.large, "label")
        return [*ZSDC, "export", self.project, "--reviewed", "-o", out], check

    def run(self, rounds, seed=0):
        """Returns how many times each step was killed before its end."""
        chance, killed = random.Random(seed), Counter()
        for step in (self.importing, self.embedding, self.deciding, self.exporting):
            command, _ = step()
            started = time.monotonic()
            subprocess.run(command, check=True, capture_output=True)
            whole = time.monotonic() - started
            for _ in range(rounds // 4):
                command, check = step()
                with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                    time.sleep(whole * chance.uniform(0.3, 0.95))
                    process.kill()
                    printed = process.stdout.read()
                killed[step.__name__] += process.returncode != 0
                with Project.open(self.project) as project:
                    assert (500, "billing") in [(past.key, past.label) for past in project.review.history()]
                    check(project, printed)
        return killed


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print("Nothing was lost. Killed before the end:", dict(Soak(Path(scratch)).run(int([*sys.argv, 100][1]))))
