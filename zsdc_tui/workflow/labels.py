"""Decisions laid over proposals: each document's label, and where it came from. A decision always wins."""

from functools import cached_property
from typing import Literal, get_args

import numpy as np

from zsdc_tui.sdk import Bools, Floats, Ints, Ranking
from zsdc_tui.store.log import DecisionKind
from zsdc_tui.workflow.cascade import blank_ranking
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.proposals import Proposals

LabelSource = Literal["human", "bulk", "selected", "model"]
SOURCES: tuple[LabelSource, ...] = get_args(LabelSource)
HUMAN, BULK, SELECTED, MODEL = range(4)


class Labels:
    """A snapshot, indexed by key. The proposals may be older than the ledger; what it rules out never shows."""

    def __init__(self, ledger: Ledger, proposals: Proposals | None) -> None:
        self.ledger = ledger
        self.proposals = proposals

    def ranking(self, keys: Ints) -> Ranking:
        """The documents' proposals, by today's class positions and without the classes rejected since."""
        if self.proposals is None:
            return blank_ranking(len(keys))
        ranking = self.proposals.ranking[np.where(keys < len(self.proposals.selected), keys, 0)]
        known = self.ledger.position_of_id
        now = [known[class_id] if class_id < len(known) else -1 for class_id in self.proposals.class_ids]
        classes, probabilities = ranking.classes, ranking.probabilities
        rows, rejected = self.ledger.rejections(keys).T
        if now != list(range(len(now))):
            classes[:] = np.array([*now, -1], np.int16)[classes]
            for later in range(1, classes.shape[1]):  # merged classes now appear twice
                classes[(classes[:, :later] == classes[:, later, None]).any(1), later] = -1
            gapped = np.arange(len(keys))
        else:
            gapped = np.unique(rows)
        hit, place = np.nonzero(classes[rows] == rejected[:, None])
        classes[rows[hit], place] = -1
        order = np.argsort(classes[gapped] < 0, axis=1, kind="stable")
        classes[gapped] = np.take_along_axis(classes[gapped], order, 1)
        probabilities[gapped] = np.take_along_axis(probabilities[gapped], order, 1) * (classes[gapped] >= 0)
        return ranking

    @cached_property
    def everything(self) -> Ranking:
        return self.ranking(np.arange(self.ledger.catalog.slots))

    @cached_property
    def chosen(self) -> Bools:
        """What the selector chose, for a class that is still the document's first."""
        chosen = np.zeros(self.ledger.catalog.slots, bool)
        if self.proposals:
            size = len(self.proposals.selected)
            unmoved = self.everything.confidence[:size] == self.proposals.ranking.confidence
            chosen[:size] = self.proposals.selected & unmoved
        return chosen

    @cached_property
    def classes(self) -> Ints:
        """-1 where there is no label."""
        return np.where(self.ledger.labels >= 0, self.ledger.labels, self.everything.best)

    @cached_property
    def confidences(self) -> Floats:
        return np.where(self.ledger.labels >= 0, np.float32(1), self.everything.confidence)

    @cached_property
    def sources(self) -> Ints:
        """Indexes into SOURCES, or -1."""
        ledger = self.ledger
        sources = np.where(self.classes >= 0, np.int8(MODEL), np.int8(-1))
        sources[self.chosen & ~ledger.decided & ~ledger.in_audit] = SELECTED
        sources[ledger.labels >= 0] = HUMAN
        sources[ledger.verdicts.kinds == DecisionKind.BULK] = BULK
        return sources

    @cached_property
    def training(self) -> Bools:
        return np.asarray((self.sources >= 0) & (self.sources != MODEL) & ~self.ledger.in_audit)

    def count(self, among: Bools) -> Ints:
        """Documents in each class."""
        classes = self.classes[among]
        return np.bincount(classes[classes >= 0], minlength=len(self.ledger.classes))
