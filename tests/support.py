"""What many tests need: the sample data, and real plugins set up for it."""

import csv
import json
import subprocess
import sys
from functools import cache
from pathlib import Path

from zsdc_tui.registry import registry
from zsdc_tui.sdk import ClassInfo, Context, Corpus

ROOT = Path(__file__).parent.parent
ZSDC = [str(Path(sys.executable).with_name("zsdc"))]
FILES = {"en": ROOT / "sample_data/support/messages.csv", "ja": ROOT / "sample_data/news_ja/news.csv"}
CLASS_FILES = {language: file.with_name("classes.txt") for language, file in FILES.items()}


@cache
def sample_rows(language="en"):
    with FILES[language].open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sample_classes(language="en"):
    lines = CLASS_FILES[language].read_text(encoding="utf-8").splitlines()
    return [ClassInfo(*map(str.strip, line.split(":", 1))) for line in lines]


@cache
def context_for(language="en"):
    name = "sudachi" if language == "ja" else "simple"
    tokenizer = registry().create("tokenizer", name, Context(language), {})
    return Context(language, language != "en", 0, tokenizer)


def create(kind, name, language="en", **options):
    return registry().create(kind, name, context_for(language), {f"{name}.{k}": v for k, v in options.items()})


@cache
def default_embedder(language="en"):
    return create("embedder", "minilm", language)


def corpus_of(texts, language="en", embedder=None):
    return Corpus(texts, language, context_for(language).tokenizer, embedder or default_embedder(language))


@cache
def sample_corpus(language="en"):
    return corpus_of([row["text"] for row in sample_rows(language)], language)


def zsdc(*args, check=True, **keywords):
    """Runs the real command in a process of its own."""
    command = [*ZSDC, *map(str, args)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **{"input": ""} | keywords)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path
