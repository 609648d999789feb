"""The default selector: class names, refined on the corpus, and corrected by decisions."""

from functools import cache

import numpy as np
from numpy.random import Generator
from xxhash import xxh3_64_hexdigest

from zsdc_plugins.selectors.refine.confidence import calibrated
from zsdc_plugins.selectors.refine.decisions import with_decisions
from zsdc_plugins.selectors.refine.discriminant import surest
from zsdc_plugins.selectors.refine.evidence import gather
from zsdc_plugins.selectors.refine.misfits import misfit
from zsdc_plugins.selectors.refine.names import from_names
from zsdc_tui.sdk import Arrays, Bools, Context, Corpus, Fit, Floats, Ranking, Scores, Task

OTHER = 0.28
MISFIT = 0.45
REPRESENTED = 0.05  # the share of each class that is selected whatever the threshold


class Refine:
    def __init__(self, context: Context, threshold: float) -> None:
        self._threshold = threshold

    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit:
        inputs = list(task.classes), xxh3_64_hexdigest(task.seeds.astype(np.int32).tobytes())
        start = corpus.remember("refine", lambda: _start(corpus, task), inputs)
        shares, misfits = start["shares"], start["misfit"]
        if (task.labels >= 0).any() or len(task.rejected):
            shares, misfits = with_decisions(corpus.space, task, shares, start["anchor"], misfits)
        probabilities = calibrated(shares, task)
        extension = cache(lambda: corpus.space.extend(np.column_stack([shares, misfits])))

        def score(documents: Corpus) -> Scores:
            values = extension()(documents)
            return Scores(calibrated(values[:, :-1], task), misfits=values[:, -1] > MISFIT)

        return Fit(Scores(probabilities, misfits=misfits > MISFIT), score)

    def select(self, ranking: Ranking) -> Bools:
        fitting = (ranking.best >= 0) & ~ranking.misfits
        best_of_class = surest(np.where(fitting, ranking.best + 1, 0), ranking.margins, REPRESENTED, least=1)
        return fitting & ((ranking.margins > self._threshold) | best_of_class)


def _start(corpus: Corpus, task: Task) -> Arrays:
    """All that follows from the classes and the seeds."""
    named = np.flatnonzero([not info.other for info in task.classes])
    seeds = np.where(np.isin(task.seeds, named), np.searchsorted(named, task.seeds), -1)
    evidence = gather(corpus, [task.classes[place] for place in named], seeds)
    shares, anchor = from_names(corpus.space, evidence)
    chance = misfit(corpus.space, evidence.scores, shares)
    if len(named) < len(task.classes):
        other = next(place for place, info in enumerate(task.classes) if info.other)
        odds = (chance / (1 - chance + 1e-6) * (1 - OTHER) / OTHER) ** 3
        share = np.where(task.seeds == other, 0.9, odds / (1 + odds)).astype(np.float32)
        column = share * (shares.max(1) + 0)
        shares = np.insert(shares * (1 - share[:, None]), other, column, axis=1)
        shares /= shares.sum(1, keepdims=True)
        anchor = np.insert(anchor, other, anchor.max(1) + np.log(odds + 1e-3) / 3, axis=1)
        chance = np.zeros_like(chance)
    return {"shares": shares, "anchor": anchor, "misfit": chance}
