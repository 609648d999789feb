"""Precision, recall and F1 of one set of labels against another."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from zsdc_tui.sdk import InputError
from zsdc_tui.workflow.cells import cell_text, find_column
from zsdc_tui.workflow.ledger import same_name
from zsdc_tui.workflow.reading import ReadOptions, open_table

NO_LABEL = "(none)"
_MOST_CLASSES = 2000


@dataclass(frozen=True)
class ClassScore:
    name: str
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Evaluation:
    rows: int
    agreement: float  # the share of rows on which the two agree; accuracy only if the gold labels are true
    macro_f1: float
    classes: list[ClassScore]  # those that occur as gold
    names: list[str]  # of the confusion matrix's rows (gold) and columns (given)
    confusion: list[list[int]]

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "Evaluation":
        """From (gold, given) pairs."""
        counts, golds, givens = Counter(pairs), Counter[str](), Counter[str]()
        for (gold, given), count in counts.items():
            golds[gold] += count
            givens[given] += count
        if len(golds | givens) > _MOST_CLASSES:
            raise InputError(
                f"The labels have {len(golds | givens):,} different values.", "Are those the right columns?"
            )
        scores = [
            ClassScore(name, right / max(givens[name], 1), right / size, 2 * right / (size + givens[name]), size)
            for name, size in sorted(golds.items())
            for right in [counts[name, name]]
        ]
        names = [*sorted(golds), *sorted(givens.keys() - golds.keys())]
        return cls(
            counts.total(),
            sum(counts[name, name] for name in golds) / max(counts.total(), 1),
            sum(score.f1 for score in scores) / max(len(scores), 1),
            scores,
            names,
            [[counts[gold, given] for given in names] for gold in names],
        )


def evaluate_file(path: Path | str, gold: str, label: str = "label", *, encoding: str | None = None) -> Evaluation:
    """Scores a file's column `label` against its column `gold`. Rows with no gold label are left out."""
    with open_table(path, ReadOptions(encoding=encoding), {}, need_text=False) as incoming:
        if gold == label and f"input_{gold}" in incoming.columns:
            gold = f"input_{gold}"  # what the user's own column of that name became
        gold, label = (find_column(name, incoming.columns, incoming.name) for name in (gold, label))
        if gold == label:
            raise InputError(f"The column {gold!r} would be compared with itself.", "Name the column of true labels.")
        cells = Counter((cell_text(values.get(gold)), cell_text(values.get(label))) for _, values in incoming.rows)
    spelling = {same_name(name): name.strip() for side in (1, 0) for pair in cells for name in [pair[side]]} | {
        "": NO_LABEL
    }
    named = {pair: (spelling[same_name(pair[0])], spelling[same_name(pair[1])]) for pair in cells if pair[0].strip()}
    if not named:
        raise InputError(f"{incoming.name} has no label in the column {gold!r}.")
    return Evaluation.of(named[pair] for pair in cells.elements() if pair in named)
