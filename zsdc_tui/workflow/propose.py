"""Computes proposals, and keeps them in step with the documents, classes, decisions and settings."""

from enum import IntEnum
from threading import RLock

import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Bools, Corpus, InputError, Ints, OptionValue, Ranking
from zsdc_tui.sdk.checks import check_mask
from zsdc_tui.workflow import curve, sampling
from zsdc_tui.workflow.cascade import place
from zsdc_tui.workflow.digests import stamp_of
from zsdc_tui.workflow.labels import Labels
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.lesson import Lesson
from zsdc_tui.workflow.proposals import Proposals
from zsdc_tui.workflow.toolkit import Toolkit


class Reach(IntEnum):
    """How much of the corpus to bring up to date."""

    FIRST_LOOK = 1  # a few hundred documents, within seconds
    SAMPLE = 2  # the working set, which is all that review needs
    ALL = 3


class Proposer:
    def __init__(self, toolkit: Toolkit, automatic: bool) -> None:
        self.toolkit = toolkit
        self.workspace = toolkit.workspace
        self._automatic = automatic
        self._lock = RLock()
        self._loaded: tuple[object, Proposals | None] = (None, None)
        self._labels: Labels | None = None
        self._lesson: tuple[str, Lesson] | None = None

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
        class_ids = np.array([version.id for version in ledger.current])
        search = stamp_of(catalog.stamp(), ledger.classes)
        recruits, recruited_for = (earlier.recruits, earlier.recruited_for) if earlier else (class_ids[:0], "")
        lesson = self._learn(ledger, sampling.working_set(ledger, reach == Reach.FIRST_LOOK, recruits), stamp)
        extending = reach == Reach.ALL and len(lesson.rest) > 0
        if extending and recruited_for != search:
            recruits, recruited_for = np.union1d(recruits, lesson.recruits()), search
            lesson = self._learn(ledger, sampling.working_set(ledger, recruits=recruits), stamp)

        # Until the rest is reached, it keeps what it had.
        ranking = Labels(ledger, earlier).ranking(np.arange(catalog.slots))
        place(ranking, lesson.keys, Ranking.of(lesson.scores))
        if extending:
            lesson.extend(ranking)
        ranking = ranking[catalog.original]
        names = lesson.corpus.embed(ledger.names)
        return Proposals(
            catalog.stamp(),
            stamp,
            reach if len(lesson.rest) else Reach.ALL,
            class_ids,
            ranking,
            self.select(ledger, ranking),
            lesson.keys,
            recruits,
            recruited_for,
            lesson.doubts(),
            names @ names.T,
            *curve.extended(earlier, ledger, ranking, class_ids, lesson.keys),
        )

    def _learn(self, ledger: Ledger, keys: Ints, stamp: str) -> Lesson:
        if self._lesson is None or self._lesson[0] != stamp_of(stamp, keys):
            self._lesson = stamp_of(stamp, keys), Lesson(self.toolkit, ledger, keys)
        return self._lesson[1]


def too_few_classes(names: list[str]) -> InputError | None:
    if len(names) >= 2:
        return None
    found = f"is only {names[0]!r}" if names else "are none"
    return InputError(f"Labelling needs at least two classes, and there {found}.")
