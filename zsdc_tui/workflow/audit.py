"""Measures the machine's labels on a random sample that a person labels blind."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from zsdc_tui.sdk import Bools, InputError
from zsdc_tui.store.log import NO_CLASS, MarkKind
from zsdc_tui.workflow.labels import Labels
from zsdc_tui.workflow.propose import Proposer, Reach

SIZE = 100
ENOUGH_FOR_A_CLASS = 10


@dataclass(frozen=True)
class Accuracy:
    """A share of right labels, with Wilson's 95% interval."""

    right: int
    count: int
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, right: Bools) -> "Accuracy | None":
        if not (count := len(right)):
            return None
        share, spread = float(right.mean()), 1.96**2 / count
        reach = sqrt(spread * share * (1 - share) + spread**2 / 4)
        low, high = ((share + spread / 2 + side * reach) / (1 + spread) for side in (-1, 1))
        return cls(int(right.sum()), count, share, max(low, 0.0), min(high, 1.0))

    def __str__(self) -> str:
        return f"{self.value:.0%} (95% interval {self.low:.0%} to {self.high:.0%}; {self.right} of {self.count})"


@dataclass(frozen=True)
class AuditReport:
    drawn: int
    answered: int
    overall: Accuracy | None  # of all the machine's labels
    selected: Accuracy | None
    by_class: dict[str, Accuracy]  # of the documents proposed as the class, where there are enough
    added_since: int  # documents imported after the draw, for which it does not speak

    def lines(self) -> list[str]:
        said = [f"Audit: {self.answered} of {self.drawn} drawn documents answered."]
        if self.overall:
            said.append(f"Accuracy of all machine labels: {self.overall}")
        if self.selected:
            said.append(f"Accuracy of selected labels: {self.selected}")
        if self.added_since:
            said.append(f"It does not speak for the {self.added_since:,} documents imported after the draw.")
        return said


class Audit:
    """`project.audit`. Its documents come from `review.queue(kind="audit")`, and are never learned from."""

    def __init__(self, proposer: Proposer) -> None:
        self._proposer = proposer
        self._workspace = proposer.workspace

    def draw(self, size: int = SIZE) -> int:
        """Makes the sample this large, from the texts that nobody has decided. Returns how many were added."""
        with self._workspace.change() as ledger:
            undecided = ledger.catalog.distinct_among(ledger.catalog.has_text & ~ledger.decided & ~ledger.in_audit)
            if not len(undecided) and not len(ledger.audit_keys):
                raise InputError("There is no undecided document to audit.")
            # Half of a small corpus is left to learn from.
            room = (len(undecided) + len(ledger.audit_keys) + 1) // 2
            count = max(0, min(size, room) - len(ledger.audit_keys))
            rng = np.random.default_rng([self._workspace.settings().seed, len(ledger.audit_keys)])
            marks = [(key, NO_CLASS, MarkKind.DRAWN) for key in rng.choice(undecided, count, replace=False).tolist()]
            if marks:
                self._workspace.log.append("audit", f"draw {count} for the audit", marks=marks)
        return count

    def report(self) -> AuditReport:
        """The accuracy that the answers so far show."""
        ledger = self._workspace.ledger()
        return report(self._proposer.labels(Reach.ALL if ledger.decided[ledger.audit_keys].any() else None))


def report(labels: Labels) -> AuditReport:
    ledger = labels.ledger
    answered = ledger.audit_keys[ledger.decided[ledger.audit_keys]]
    keys = answered if labels.proposals else answered[:0]
    proposed = labels.everything.best[keys]
    right = (proposed == ledger.labels[keys]) & (proposed >= 0)
    by_class = {name: Accuracy.of(right[proposed == position]) for position, name in enumerate(ledger.names)}
    last_drawn = ledger.audit_keys.max() if len(ledger.audit_keys) else ledger.catalog.slots
    later = [file.first_key for file in ledger.catalog.files if file.first_key > last_drawn]
    return AuditReport(
        len(ledger.audit_keys),
        len(answered),
        Accuracy.of(right),
        Accuracy.of(right[labels.chosen[keys]]),
        {name: found for name, found in by_class.items() if found and found.count >= ENOUGH_FOR_A_CLASS},
        int(ledger.catalog.has_text[later[0] :].sum()) if later else 0,
    )
