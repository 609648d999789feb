"""Closer looks at the proposals: where they go wrong, and what a threshold would select."""

from dataclasses import dataclass

import numpy as np

from zsdc_tui.sdk import InputError, Ints
from zsdc_tui.workflow.evaluate import NO_LABEL, Evaluation
from zsdc_tui.workflow.propose import Proposer, Reach


@dataclass(frozen=True)
class Confusion:
    """People's labels against the machine's. Only with `from_audit` does it measure accuracy."""

    from_audit: bool  # if not, it is of the reviewed documents, which were chosen for being hard
    evaluation: Evaluation
    cells: dict[tuple[str, str], list[int]]  # the keys, by (person's label, machine's)


@dataclass(frozen=True)
class Margins:
    edges: list[float]  # one more than `counts`
    counts: list[int]
    threshold: float | None  # None if the selector has no such option


class Quality:
    """`project.quality`."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer

    def confusion(self) -> Confusion:
        """Of the audit's answers if there are any, and else of the decisions."""
        labels = self._proposer.labels(Reach.ALL)
        ledger, names = labels.ledger, [*labels.ledger.names, NO_LABEL]
        keys: Ints = ledger.audit_keys[ledger.decided[ledger.audit_keys]]
        if not (from_audit := bool(len(keys))):
            keys = ledger.catalog.distinct_among(ledger.labels >= 0)
        cells: dict[tuple[str, str], list[int]] = {}
        for key, given, best in np.c_[keys, ledger.labels[keys], labels.everything.best[keys]].tolist():
            cells.setdefault((names[given], names[best]), []).append(key)
        return Confusion(from_audit, Evaluation.of(pair for pair, found in cells.items() for _ in found), cells)

    def margins(self, bins: int = 40) -> Margins:
        """A histogram of the undecided proposals' margins."""
        labels = self._proposer.labels(Reach.ALL)
        margins = labels.everything.margins[~labels.ledger.decided & (labels.classes >= 0)]
        threshold = self._proposer.toolkit.recipe("selector")[1].get("threshold")
        top = max(float(margins.max(initial=0)), float(threshold or 0), 1e-6)
        counts, edges = np.histogram(margins, bins, (0, top))
        return Margins(edges.tolist(), counts.tolist(), None if threshold is None else float(threshold))

    def selected_at(self, threshold: float) -> dict[str, int]:
        """How many documents each class would get. To keep it, set the selector's option `threshold`."""
        name, options = self._proposer.toolkit.recipe("selector")
        if "threshold" not in options:
            raise InputError(f"The selector {name} has no threshold.")
        labels = self._proposer.labels(Reach.ALL)
        selected = (
            self._proposer.select(labels.ledger, labels.everything, threshold=threshold) & ~labels.ledger.in_audit
        )
        return dict(zip(labels.ledger.names, labels.count(selected).tolist(), strict=True))
