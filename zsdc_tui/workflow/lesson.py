"""The selector fitted to the working set, and its verdicts carried to the rest of a large corpus."""

from dataclasses import replace

import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Fit, Floats, Ints, Ranking, Scores, stage
from zsdc_tui.sdk.checks import check_scores, require
from zsdc_tui.workflow import rare_classes, sampling
from zsdc_tui.workflow.cascade import Cascade, blank_ranking
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.toolkit import Toolkit


class Lesson:
    def __init__(self, toolkit: Toolkit, ledger: Ledger, keys: Ints) -> None:
        self._toolkit, self._slots, self._task = toolkit, ledger.catalog.slots, ledger.task(keys)
        self.keys, self.corpus = keys, toolkit.working_corpus(keys)
        self.rest = ledger.catalog.distinct[~sampling.mask_of(keys, self._slots)[ledger.catalog.distinct]]
        selector = toolkit.create("selector")
        with stage("Learning"), blame("selector", toolkit.name("selector")):
            self._fit: Fit = selector.fit(self.corpus, self._task, toolkit.rng())
            require(isinstance(self._fit, Fit), f"a Fit, not {type(self._fit).__name__}")
            scores = check_scores(self._fit.scores, len(keys), len(ledger.classes))
        self.scores = _without_rejected(scores, self._task.rejected)

    def doubts(self) -> Floats:
        """How much likelier the model finds another class than each person's label."""
        probabilities, labels = self.scores.probabilities, self._task.labels
        given = probabilities[np.arange(len(labels)), labels]
        return np.where(labels >= 0, probabilities.max(1) - given, 0).astype(np.float32)

    def recruits(self) -> Ints:
        if self._fit.exact:
            return self.rest[:0]
        named = np.flatnonzero([not info.other for info in self._task.classes])
        cascade = self._cascade(blank_ranking(self._slots))
        return rare_classes.recruits(cascade, self.rest, self.keys, self._taught().probabilities, named)

    def extend(self, ranking: Ranking) -> None:
        """Fills the rows of the documents outside the working set."""
        if self._fit.exact:
            self._cascade(ranking).by_teacher(self.rest)
        else:
            self._cascade(ranking).by_student(self.rest, self.keys, self._taught())

    def _taught(self) -> Scores:
        """The scores, with people's labels in place of the model's opinion of them."""
        probabilities, labels = self.scores.probabilities.copy(), self._task.labels
        probabilities[labels >= 0] = np.eye(len(self._task.classes), dtype=np.float32)[labels[labels >= 0]]
        return replace(self.scores, probabilities=probabilities)

    def _cascade(self, ranking: Ranking) -> Cascade:
        return Cascade(ranking, self._toolkit.workspace.documents.texts, self._score)

    def _score(self, keys: Ints) -> Scores:
        corpus = self._toolkit.corpus(keys)
        if self._fit.exact and len(self.rest) > sampling.WHOLE:  # millions of vectors are not worth their disk
            corpus.embedder = self._toolkit.embedder().without_store()
        with blame("selector", self._toolkit.name("selector")):
            return check_scores(self._fit.score(corpus), len(keys), len(self._task.classes))


def _without_rejected(scores: Scores, rejected: Ints) -> Scores:
    if not len(rejected):
        return scores
    probabilities, rows = scores.probabilities.copy(), np.unique(rejected[:, 0])
    probabilities[rows] += 1e-12 * probabilities[rows].any(1, keepdims=True)  # so that some class is always left
    probabilities[rejected[:, 0], rejected[:, 1]] = 0
    probabilities[rows] /= np.maximum(probabilities[rows].sum(1, keepdims=True), 1e-30)
    return replace(scores, probabilities=probabilities)
