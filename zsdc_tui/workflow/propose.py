"""Computes proposals, and keeps them in step with the documents, classes, decisions and settings."""

from dataclasses import dataclass, replace
from enum import IntEnum
from threading import RLock

import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Bools, Corpus, Fit, Floats, InputError, Ints, OptionValue, Ranking, Scores, Task, stage
from zsdc_tui.sdk.checks import check_mask, check_scores, require
from zsdc_tui.workflow import curve, sampling
from zsdc_tui.workflow.cascade import Cascade, blank_ranking, place
from zsdc_tui.workflow.digests import stamp_of
from zsdc_tui.workflow.labels import Labels
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.proposals import Proposals
from zsdc_tui.workflow.toolkit import Toolkit


class Reach(IntEnum):
    """How much of the corpus to bring up to date."""

    FIRST_LOOK = 1  # a few hundred documents, within seconds
    SAMPLE = 2  # the working set, which is all that review needs
    ALL = 3


@dataclass(frozen=True)
class _Lesson:
    stamp: str
    fit: Fit


class Proposer:
    def __init__(self, toolkit: Toolkit, automatic: bool) -> None:
        self.toolkit = toolkit
        self.workspace = toolkit.workspace
        self._automatic = automatic
        self._lock = RLock()
        self._loaded: tuple[object, Proposals | None] = (None, None)
        self._labels: Labels | None = None
        self._lesson: _Lesson | None = None

    def labels(self, reach: Reach | None = None) -> Labels:
        """Decisions and proposals as they stand, after catching up as far as `reach` if that is automatic."""
        if reach and self._automatic and not self.obstacle():
            self.update(reach)
        ledger, proposals, labels = self.workspace.ledger(), self.proposals(), self._labels
        if labels is None or labels.ledger is not ledger or labels.proposals is not proposals:
            self._labels = labels = Labels(ledger, proposals)
        return labels

    def proposals(self) -> Proposals | None:
        """The latest, by any process, even if out of date."""
        cache = self.workspace.cache
        if (changed_at := cache.changed_at("proposals")) != self._loaded[0]:
            arrays = cache.get("proposals")
            found = Proposals.unpack(arrays) if arrays else None
            ours = found and found.documents == self.workspace.catalog().stamp(len(found.selected))
            self._loaded = changed_at, found if ours else None
        return self._loaded[1]

    def obstacle(self) -> InputError | None:
        """Why there can be no proposals yet, if so."""
        ledger = self.workspace.ledger()
        if not len(ledger.catalog.distinct):
            return InputError("There are no documents with text.", "Import a file first.")
        return too_few_classes(ledger.names)

    def reached(self) -> int:
        """The `Reach` that is up to date, or 0."""
        proposals = self.proposals()
        return proposals.reach if proposals and proposals.stamp == self._stamp(self.workspace.ledger()) else 0

    def update(self, reach: Reach) -> None:
        if obstacle := self.obstacle():
            raise obstacle
        with self._lock:
            self.toolkit.settle_language()
            if self.reached() >= reach:
                return
            earlier = self.proposals()
            if reach == Reach.FIRST_LOOK and earlier and len(earlier.working) > 2 * sampling.FIRST_LOOK:
                return  # older proposals from the whole sample serve better
            proposals = self._compute(self.workspace.ledger(), reach, earlier)
            self.workspace.cache.put("proposals", proposals.pack())
            self._loaded = self.workspace.cache.changed_at("proposals"), proposals

    def corpus(self, proposals: Proposals) -> Corpus:
        return self.toolkit.working_corpus(proposals.working)

    def select(self, ledger: Ledger, ranking: Ranking, **overrides: OptionValue) -> Bools:
        """Which documents the selector would train on: only source documents, if there are any."""
        catalog = ledger.catalog
        open_to_it = ~ledger.teaching & (ranking.best >= 0) & ~ranking.misfits
        if catalog.is_source.any():
            open_to_it &= catalog.is_source
        keys = catalog.distinct_among(open_to_it)
        selector, selected = self.toolkit.create("selector", **overrides), np.zeros(catalog.slots, bool)
        if len(keys):
            with blame("selector", self.toolkit.name("selector")):
                selected[keys] = check_mask(selector.select(ranking[keys]), len(keys))
        return np.asarray(selected[catalog.original] & open_to_it)

    def _stamp(self, ledger: Ledger) -> str:
        recipes = [self.toolkit.recipe(kind) for kind in ("tokenizer", "embedder", "selector")]
        settings = self.workspace.settings()
        return stamp_of(ledger.stamp, ledger.catalog.stamp(), recipes, settings.language, settings.seed)

    def _compute(self, ledger: Ledger, reach: Reach, earlier: Proposals | None) -> Proposals:
        catalog, stamp = ledger.catalog, self._stamp(ledger)
        working = sampling.working_set(ledger, first_look=reach == Reach.FIRST_LOOK)
        corpus, task = self.toolkit.working_corpus(working), ledger.task(working)
        fit = self._fit(corpus, task, stamp_of(stamp, working))
        scores = _without_rejected(fit.scores, task.rejected)

        # Until the rest is reached, it keeps what it had.
        ranking = Labels(ledger, earlier).ranking(np.arange(catalog.slots)) if earlier else blank_ranking(catalog.slots)
        place(ranking, working, Ranking.of(scores))
        rest = catalog.distinct[~sampling.mask_of(working, catalog.slots)[catalog.distinct]]
        if len(rest) and reach == Reach.ALL:
            self._extend(ranking, rest, working, fit, task)
        ranking = ranking[catalog.original]

        class_ids = np.array([version.id for version in ledger.current])
        names = corpus.embed(ledger.names)
        return Proposals(
            catalog.stamp(),
            stamp,
            reach if len(rest) else Reach.ALL,
            class_ids,
            ranking,
            self.select(ledger, ranking),
            working,
            _doubts(scores.probabilities, task.labels),
            names @ names.T,
            *curve.extended(earlier, ledger, ranking, class_ids, working),
        )

    def _fit(self, corpus: Corpus, task: Task, stamp: str) -> Fit:
        if self._lesson is None or self._lesson.stamp != stamp:
            selector = self.toolkit.create("selector")
            with stage("Learning"), blame("selector", self.toolkit.name("selector")):
                fit = selector.fit(corpus, task, self.toolkit.rng())
                require(isinstance(fit, Fit), f"a Fit, not {type(fit).__name__}")
                scores = check_scores(fit.scores, len(corpus), len(task.classes))
            self._lesson = _Lesson(stamp, replace(fit, scores=scores))
        return self._lesson.fit

    def _extend(self, ranking: Ranking, rest: Ints, working: Ints, fit: Fit, task: Task) -> None:
        def teacher(keys: Ints) -> Scores:
            corpus = self.toolkit.corpus(keys)
            if fit.exact and len(rest) > sampling.WHOLE:  # millions of vectors are not worth their disk
                corpus.embedder = self.toolkit.embedder().without_store()
            with blame("selector", self.toolkit.name("selector")):
                return check_scores(fit.score(corpus), len(keys), len(task.classes))

        cascade = Cascade(ranking, self.workspace.documents.texts, teacher)
        if fit.exact:
            cascade.by_teacher(rest)
            return
        lessons, labelled = fit.scores.probabilities.copy(), task.labels >= 0
        lessons[labelled] = np.eye(len(task.classes), dtype=np.float32)[task.labels[labelled]]
        cascade.by_student(rest, working, replace(fit.scores, probabilities=lessons))


def too_few_classes(names: list[str]) -> InputError | None:
    if len(names) >= 2:
        return None
    found = f"is only {names[0]!r}" if names else "are none"
    return InputError(f"Labelling needs at least two classes, and there {found}.")


def _without_rejected(scores: Scores, rejected: Ints) -> Scores:
    if not len(rejected):
        return scores
    probabilities, rows = scores.probabilities.copy(), np.unique(rejected[:, 0])
    probabilities[rows] += 1e-12 * probabilities[rows].any(1, keepdims=True)  # so that some class is always left
    probabilities[rejected[:, 0], rejected[:, 1]] = 0
    probabilities[rows] /= np.maximum(probabilities[rows].sum(1, keepdims=True), 1e-30)
    return replace(scores, probabilities=probabilities)


def _doubts(probabilities: Floats, labels: Ints) -> Floats:
    given = probabilities[np.arange(len(labels)), labels]
    return np.where(labels >= 0, probabilities.max(1) - given, 0).astype(np.float32)
