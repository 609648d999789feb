"""Measures the default selector and sampler on labelled corpora, beside nearest-name, small-text and cleanlab.

    python benchmarks/quality.py FOLDER -o RESULTS [--only NAME ...] [--curve docs/img/learning-curve.svg]

FOLDER holds NAME.jsonl or NAME.jsonl.gz, with `text` and `label` (the class's name) in each row. RESULTS keeps each
corpus's vectors and figures, and the table covers all that is there. A peer that is not installed is left out.
"""

import argparse
import gzip
import json
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from learning_curve import draw
from quality_peers import cleanlab_suspects, small_text_labels
from sklearn.metrics import f1_score
from xxhash import xxh3_64_hexdigest

from zsdc_tui.registry import registry
from zsdc_tui.sdk import ClassInfo, Context, Corpus, Pool, Ranking, Task
from zsdc_tui.workflow.language import SAMPLE, language_of

ANSWERS = [*range(20, 201, 20), *range(300, 801, 100)]  # in all, after each batch
IMPORTED, FLIPPED = 1000, 100


class Trial:
    """One corpus, its true labels, and the default plugins."""

    def __init__(self, path, results):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        rows = [json.loads(line) for line in data.splitlines() if line.strip()]
        texts = [row["text"] for row in rows]
        names, self.gold = np.unique([str(row["label"]) for row in rows], return_inverse=True)
        self.classes = [ClassInfo(name) for name in names.tolist()]

        self.context = Context(*language_of(texts[:SAMPLE]))
        tokenizer = self.create("tokenizer", "sudachi" if self.context.language == "ja" else "simple")
        self.context = replace(self.context, tokenizer=tokenizer)
        self.corpus = Corpus(texts, self.context.language, tokenizer, self.create("embedder", "minilm"))
        self.selector = self.create("selector", "refine")

        kept = results / f"{xxh3_64_hexdigest(self.corpus.embedder.fingerprint().encode() + data)}.npy"
        if not kept.exists():
            np.save(kept, self.corpus.vectors)
        self.corpus.vectors = np.load(kept)

    def create(self, kind, name):
        return registry().create(kind, name, self.context, {})

    def task(self, answered=(), labels=None, classes=None):
        task, answered = Task.from_names(classes or self.classes, len(self.gold)), list(answered)
        task.labels[answered] = (self.gold if labels is None else labels)[answered]
        task.weights[answered] = 1
        return task

    def scores(self, task, selector=None):
        return (selector or self.selector).fit(self.corpus, task, np.random.default_rng(0)).scores

    def f1(self, proposed, answered=()):
        """Macro-F1 of every row, as an export would have it: an answered document has its answer."""
        labels, answered = np.array(proposed), list(answered)
        labels[answered] = self.gold[answered]
        return f1_score(self.gold, labels, labels=range(len(self.classes)), average="macro", zero_division=0)


def calibration_error(confidence, right):
    """The gap between confidence and accuracy, averaged over ten bins of equal width."""
    bins = np.minimum((confidence * 10).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def from_names(trial):
    ranking = Ranking.of(trial.scores(trial.task()))
    right, selected = ranking.best == trial.gold, trial.selector.select(ranking)
    nearest = Ranking.of(trial.scores(trial.task(), trial.create("selector", "nearest-name")))
    return {
        "nearest-name F1": trial.f1(nearest.best),
        "zsdc F1@0": trial.f1(ranking.best),
        "selected": selected.mean(),
        "selected right": right[selected].mean(),
        "not selected right": right[~selected].mean(),
        "false misfits": ranking.misfits.mean(),
        "ECE@0": calibration_error(ranking.confidence, right),
    }


def review(trial, answers):
    """A faultless reviewer answers the default queue."""
    sampler, task, answered, figures = trial.create("sampler", "informative"), trial.task(), [], {}
    ranking = Ranking.of(trial.scores(task))
    for total in answers:
        pool = Pool(task, ranking, np.flatnonzero(task.labels < 0))
        picks = sampler.sample(trial.corpus, pool, total - len(answered), np.random.default_rng(0))
        answered += [pick.document for pick in picks]
        task = trial.task(answered)
        ranking = Ranking.of(trial.scores(task))
        figures[f"zsdc F1@{total}"] = trial.f1(ranking.best, answered)
        if total == 100:
            rest = task.labels < 0
            figures["ECE@100"] = calibration_error(ranking.confidence[rest], (ranking.best == trial.gold)[rest])
    return figures


def other(trial):
    """Every third class is left out of the list, and its documents should go to "other"."""
    if len(trial.classes) < 3:
        return {}
    classes = [info for place, info in enumerate(trial.classes) if place % 3 != 2] + [ClassInfo("other", other=True)]
    said = Ranking.of(trial.scores(trial.task(classes=classes))).best == len(classes) - 1
    return {"other F1": f1_score(trial.gold % 3 == 2, said)}


def suspects(trial):
    """Of the labels that were flipped among those imported, the share found in as many first suspects."""
    if len(trial.gold) < IMPORTED:
        return {}
    rng, count = np.random.default_rng(0), len(trial.classes)
    imported, labels = rng.choice(len(trial.gold), IMPORTED, replace=False), trial.gold.copy()
    flipped = rng.choice(imported, FLIPPED, replace=False)
    labels[flipped] = (labels[flipped] + rng.integers(1, count, FLIPPED)) % count
    rows = trial.scores(trial.task(imported, labels)).probabilities[imported]
    orders = {"zsdc": np.argsort(rows[np.arange(IMPORTED), labels[imported]] - rows.max(1), kind="stable")}
    if find_spec("cleanlab"):
        orders["cleanlab"] = cleanlab_suspects(trial.corpus.vectors[imported], labels[imported])
    return {f"{tool} flips found": np.isin(imported[order[:FLIPPED]], flipped).mean() for tool, order in orders.items()}


def measure(trial):
    answers = [total for total in ANSWERS if total < len(trial.gold)]
    figures = from_names(trial) | review(trial, answers)
    if find_spec("small_text"):
        for labels, answered in small_text_labels(trial.corpus.vectors, trial.gold, answers):
            figures[f"small-text F1@{len(answered)}"] = trial.f1(labels, answered)
    return {name: float(value) for name, value in (figures | suspects(trial) | other(trial)).items()}


def report(results, curve):
    corpora = {path.stem: json.loads(path.read_text()) for path in sorted(results.glob("*.json"))}
    names = dict.fromkeys(name for figures in corpora.values() for name in figures)
    means = {name: np.mean([figures[name] for figures in corpora.values() if name in figures]) for name in names}
    print("| |", " | ".join([*corpora, "mean"]), "|\n" + "|---" * (len(corpora) + 2) + "|")
    for name in names:
        if "@" not in name or name.endswith(("@0", "@100", "@200", "@400", "@800")):
            cells = [f"{figures[name]:.3f}" if name in figures else "" for figures in [*corpora.values(), means]]
            print("|", " | ".join([name, *cells]), "|")
    if curve:
        draw(means, len(corpora), curve)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--results", type=Path, required=True)
    parser.add_argument("--only", nargs="*", metavar="NAME", help="measure these corpora and no others")
    parser.add_argument("--curve", type=Path, help="draw mean F1 against answers here; needs matplotlib")
    arguments = parser.parse_args()
    files = {path.name.partition(".jsonl")[0]: path for path in sorted(arguments.folder.glob("*.jsonl*"))}
    if not files or set(arguments.only or ()) - set(files):
        parser.error(f"the corpora in {arguments.folder} are: {', '.join(files) or 'none'}")
    arguments.results.mkdir(parents=True, exist_ok=True)
    for name in files if arguments.only is None else arguments.only:
        figures = measure(Trial(files[name], arguments.results))
        (arguments.results / f"{name}.json").write_text(json.dumps(figures, indent=1))
    report(arguments.results, arguments.curve)


if __name__ == "__main__":
    main()
