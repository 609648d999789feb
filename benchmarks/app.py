"""Times the real app through a pseudo-terminal, from a key's byte to the answer's bytes.

    python benchmarks/app.py LABELLED.jsonl[.gz] --documents 200000

The file has `text` and `label`; its labels give the class names. A corpus larger than the file is made of pairs of
its texts. With --keep FOLDER, the parts can be run one at a time, "import" first.
"""

import argparse
import codecs
import fcntl
import gzip
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from zsdc_tui import Project

ESCAPES = re.compile(r"\x1b\[[0-9;?<>=$ ]*[A-Za-z]")
DOCUMENT = r"#(\d+) · asked"
ENTER, RIGHT = "\r", "\x1b[C"


class Terminal:
    def __init__(self, folder, target):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        self.decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [Path(sys.executable).with_name("zsdc"), "open", target],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=folder,
            env=os.environ | {"ZSDC_STATE": str(folder / "state"), "TERM": "xterm-256color"},
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def read(self, seconds):
        return self.decode(os.read(self.master, 1 << 16)) if select.select([self.master], [], [], seconds)[0] else ""

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read(left)

    def press(self, keys, expected, patience=30):
        """Seconds until the screen shows what is expected."""
        if keys:
            while self.read(0):
                pass
            self.began = time.perf_counter()
            os.write(self.master, keys.encode())
        seen = ""
        while not (found := re.search(expected, ESCAPES.sub("", seen))):
            if time.perf_counter() - self.began > patience or re.search(
                "Not learning|(export|Discovery|Training) failed", seen
            ):
                sys.exit(f"{expected!r} did not appear after {keys!r}:\n{ESCAPES.sub('', seen)[-4000:]}")
            seen = seen[:40_000] + seen[40_000:][-40_000:] + self.read(1)  # a long job draws a great deal
        self.found = found
        return time.perf_counter() - self.began

    def review(self, key, count, pause):
        times = []
        for _ in range(count):
            times.append(self.press(key, rf"#(?!{self.found[1]} )(\d+) · asked"))
            self.rest(pause)
        return times


def report(name, seconds):
    if isinstance(seconds, list):
        median, high = 1000 * np.percentile(seconds, [50, 95])
        print(f"{name:46}{median:8.0f} ms median {high:6.0f} ms at the 95th percentile of {len(seconds)}", flush=True)
    else:
        print(f"{name:46}{1000 * seconds:8.0f} ms", flush=True)


def first_run(folder, rows, size):
    texts = [row["text"] for row in rows]
    with (folder / "corpus.jsonl").open("w", encoding="utf-8") as file:
        for number in range(size):
            lap, place = divmod(number, len(texts))
            text = f"{texts[place]} {texts[(place + lap) % len(texts)][:60]}" if lap else texts[place]
            print(json.dumps({"text": text}), file=file)
    with Project.open(folder / "corpus.zsdc", create=True) as project:
        project.classes.add(*sorted({row["label"] for row in rows}))
    with Terminal(folder, "corpus.jsonl") as terminal:
        report("start, to the import preview", terminal.press("", r"│ text"))
        report("import", terminal.press("i", "Progress"))
        terminal.began = time.perf_counter()
        report("first proposal after the import", terminal.press("", DOCUMENT))
        report("key to next document, straight after", terminal.review("a", 60, 0.25))


def review(folder, rows, size):
    with Project.open(folder / "corpus.zsdc") as project:
        project.select()
    with Terminal(folder, "corpus.zsdc") as terminal:
        report("opening, to the first document", terminal.press("", DOCUMENT))
        terminal.rest(4)
        report("key to next document, model at rest", terminal.review(" ", 40, 0.15))
        report("key to next document, model learning", terminal.review("a", 100, 0.15))


def screens(folder, rows, size):
    with Project.open(folder / "corpus.zsdc") as project:
        project.select()
        common = Counter(word for row in rows[:500] for word in re.findall(r"[a-z]{4,}|[一-龥]{2}", row["text"]))
        words = {word: len(project.documents.find(word)) for word, _ in common.most_common(200)[::10]}
    with Terminal(folder, "corpus.zsdc") as terminal:

        def time_it(name, keys, expected):
            report(name, terminal.press(keys, expected))
            terminal.rest(0.7)

        terminal.press("", DOCUMENT)
        terminal.rest(4)
        time_it("Review: find a class", "l", "Type to find")
        terminal.press("\x1b", "Just decided|reviewed")
        time_it("Review: a page of one class", "p", r"Are all these[\s\S]*✓")
        time_it("Data: open", "D", r"[●○] .* \d+%")
        terminal.press("/", "results")
        searches = []
        for word, count in words.items():
            searches.append(terminal.press(f"\x1b[200~{word}\x1b[201~", rf"─ {count:,} documents? ─"))
            terminal.rest(0.2)
            terminal.press("\x15", rf"─ {size:,} documents ─")
            terminal.rest(0.2)
        report("Data: search", searches)
        terminal.press(ENTER, "filter")
        time_it("Data: the last document", "\x1b[F", rf"#{size} ·")
        time_it("Data: similar documents", "s", "like #")
        time_it("Classes: open, with typical documents", "C", "Typical documents")
        time_it("Quality: open", "Q", r"Selection · [\d,]+")
        time_it("Quality: move the threshold", RIGHT, r"Selection · [\d,]+[\s\S]*Selection · [\d,]+")
        time_it("Settings: open", "S", "Embedder")
        time_it("Export: preview", "E", "label_source")
        (folder / "corpus-labelled.jsonl").unlink(missing_ok=True)
        time_it("Export: write", "e", "Exported")


def jobs(folder, rows, size):
    with Terminal(folder, "corpus.zsdc") as terminal:
        terminal.press("", DOCUMENT)
        terminal.press("G", "discover")
        report("Discover: find and name groups", terminal.press("d", r"Discovery[\s\S]*Typical documents", 300))
        terminal.press("Q", "train")
        report("Quality: train", terminal.press("t", "trained on", 300))


PARTS = {"import": first_run, "review": review, "screens": screens, "jobs": jobs}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    with (gzip.open if arguments.file.suffix == ".gz" else open)(arguments.file, "rt", encoding="utf-8") as file:
        rows = list(map(json.loads, file))
    with TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        for part in arguments.parts:
            PARTS[part](folder, rows, arguments.documents)


if __name__ == "__main__":
    main()
