"""Times every command, and the same call through the API, on a corpus of any size.

    python benchmarks/commands.py FILE --documents 1000
    python benchmarks/commands.py FILE --documents 1000000 --only label

FILE is JSON Lines, gzipped or not, with `text` and `label`. A corpus larger than it is made by joining the first half
of one text to the second half of another of its class. Steps run in order on one project, as a user's would.
"""

import argparse
import gzip
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ZSDC = str(Path(sys.executable).with_name("zsdc"))
COMMANDS = {
    "help": "--help",
    "plugins": "plugins",
    "label": "label in.jsonl --classes classes.txt -o labelled.jsonl",
    "evaluate": "evaluate labelled.jsonl --gold gold --json",
    "import": "import p.zsdc in.jsonl",
    "classes": "classes p.zsdc add --classes classes.txt",
    "select": "select p.zsdc",
    "status": "status p.zsdc",
    "queue": "queue p.zsdc",
    "export": "export p.zsdc -o out.jsonl",
    "decide": "decide p.zsdc answers.jsonl",
    "queue after decide": "queue p.zsdc",
    "export after decide": "export p.zsdc -o out.jsonl",
    "audit": "audit p.zsdc",
    "undo": "undo p.zsdc",
    "train": "train p.zsdc -o model",
    "predict": "predict model in.jsonl -o out.jsonl",
    "discover": "discover p.zsdc -o out.jsonl",
    "name": "name in.jsonl --group gold -o out.jsonl",
}


def api_calls():
    from zsdc_tui import Model, Project, evaluate_file, list_plugins, read_classes

    project, classes = Project.open("api.zsdc", create=True), read_classes("classes.txt")
    return {
        "plugins": list_plugins,
        "label": lambda: Project.temporary().files.label(["in.jsonl"], "labelled.jsonl", classes),
        "evaluate": lambda: evaluate_file("labelled.jsonl", "gold"),
        "import": lambda: project.import_files("in.jsonl"),
        "classes": lambda: project.classes.add(*classes),
        "select": project.select,
        "status": project.status,
        "queue": project.review.queue,
        "export": lambda: project.export("out.jsonl"),
        "decide": lambda: project.review.answer_file("answers.jsonl"),
        "queue after decide": project.review.queue,
        "export after decide": lambda: project.export("out.jsonl"),
        "audit": lambda: (project.audit.draw(), project.audit.report()),
        "undo": project.review.undo,
        "train": lambda: project.train("model"),
        "predict": lambda: Project.temporary().files.predict(Model.load("model"), ["in.jsonl"], "out.jsonl"),
        "discover": lambda: project.files.discover([], "out.jsonl"),
        "name": lambda: Project.temporary().files.name(["in.jsonl"], "gold", "out.jsonl"),
    }


def corpus(file, count):
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    if count <= len(rows):
        yield from ((row["text"], row["label"]) for row in rows[:count])
        return
    chance, by_class = random.Random(0), {}
    for row in rows:
        by_class.setdefault(row["label"], []).append(row["text"])
    for _ in range(count):
        first, second = chance.choices(by_class[label := chance.choice(rows)["label"]], k=2)
        end, start = (
            max(text.find(" ", len(text) // 2, len(text) // 2 + 20), len(text) // 2) for text in (first, second)
        )
        yield first[:end] + second[start:], label


def write_inputs(file, count):
    labels = []
    with Path("in.jsonl").open("w", encoding="utf-8") as out:
        for text, label in corpus(file, count):
            out.write(json.dumps({"text": text, "gold": label}, ensure_ascii=False) + "\n")
            labels.append(label)
    Path("classes.txt").write_text("\n".join(sorted(set(labels))), encoding="utf-8")
    answers = (json.dumps({"key": key, "label": label}) + "\n" for key, label in enumerate(labels[:20], 1))
    Path("answers.jsonl").write_text("".join(answers))


def run_command(words):
    """Seconds, peak MB and stdout."""
    started = time.perf_counter()
    with subprocess.Popen([ZSDC, *words.split()], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"zsdc {words} failed")
    return time.perf_counter() - started, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10), printed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=lambda path: Path(path).resolve())
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS), metavar="STEP")
    parser.add_argument("--no-api", action="store_true")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_inputs(args.file, args.documents)
        # All commands go first: a child's peak memory counts this process's at the moment that it starts.
        for step in args.only:
            seconds, peak, printed = run_command(COMMANDS[step])
            score = f"  macro-F1 {json.loads(printed)['macro_f1']:.3f}" if step == "evaluate" else ""
            print(f"command  {step:20} {seconds:8.2f} s {peak:6} MB{score}", flush=True)
        for step, call in {} if args.no_api else api_calls().items():
            if step in args.only:
                started = time.perf_counter()
                call()
                print(f"API      {step:20} {time.perf_counter() - started:8.2f} s", flush=True)


if __name__ == "__main__":
    main()
