"""The default selector: class names, refined on the corpus, and corrected by decisions. See docs/methods.md."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator
from xxhash import xxh3_64_hexdigest

from zsdc_plugins.selectors.margin import class_vectors
from zsdc_plugins.selectors.refine.confidence import UNSEEN, against_rivals, backing, calibrated, sharpening
from zsdc_plugins.selectors.refine.decisions import with_decisions
from zsdc_plugins.selectors.refine.evidence import gather
from zsdc_plugins.selectors.refine.misfits import plain_misfits, strangeness
from zsdc_plugins.selectors.refine.names import from_names
from zsdc_plugins.selectors.refine.self_training import surest
from zsdc_tui.sdk import Arrays, Bools, Context, Corpus, Fit, Floats, Ranking, Scores, Task

REPRESENTED = 0.15  # the share of each class that is selected at any threshold, so that a classifier can learn it


class Refine:
    def __init__(self, context: Context, threshold: float) -> None:
        self._threshold = threshold

    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit:
        taught = {*task.labels.tolist(), *task.seeds.tolist()}
        if untaught := [info for place, info in enumerate(task.classes) if place not in taught and not info.other]:
            class_vectors(untaught, corpus.embed)  # refuses a class that the embedder knows no word of
        inputs = list(task.classes), xxh3_64_hexdigest(task.seeds.astype(np.int32).tobytes())
        start = corpus.remember("refine", lambda: _start(corpus, task), inputs)
        shares, misfits, learned = start["shares"], start["misfits"], start["anchor"]
        labelled = np.flatnonzero(task.labels >= 0)
        if len(labelled) or len(task.rejected):
            shares, misfits, learned = with_decisions(corpus, task, shares, start["anchor"], misfits)
        power = sharpening(corpus.space, shares, len(labelled))
        probabilities = calibrated(shares, power * backing(corpus.space, shares, start["anchor"], len(labelled)))
        rows = probabilities * ~start["blank"][:, None]
        rows[labelled] = against_rivals(probabilities[labelled], learned[labelled], task.labels[labelled])

        @cache
        def extension() -> Callable[[Corpus], Floats]:
            return corpus.space.extend(np.column_stack([probabilities, misfits]))

        def score(documents: Corpus) -> Scores:
            carried, known = extension()(documents), ~_blank(corpus, documents)
            return Scores(calibrated(carried[:, :-1], UNSEEN) * known[:, None], misfits=carried[:, -1] > 0.5)

        return Fit(Scores(rows, misfits=misfits > 0.5), score)

    def select(self, ranking: Ranking) -> Bools:
        fitting = (ranking.best >= 0) & ~ranking.misfits
        best_of_class = surest(np.where(fitting, ranking.best + 1, 0), ranking.margins, REPRESENTED, least=1)
        return fitting & ((ranking.margins > self._threshold) | best_of_class)


def _start(corpus: Corpus, task: Task) -> Arrays:
    """All that follows from the classes and the seeds."""
    is_other = np.array([info.other for info in task.classes])
    named = np.flatnonzero(~is_other)
    seeds = np.where(np.isin(task.seeds, named), np.searchsorted(named, task.seeds), -1)
    evidence = gather(corpus, [info for info in task.classes if not info.other], seeds)
    shares, anchor = from_names(corpus, evidence)
    strange = strangeness(corpus.space, evidence.scores, shares.argmax(1))
    strange[seeds >= 0], strange[(task.seeds >= 0) & (seeds < 0)] = -3, 3
    misfits = plain_misfits(corpus.space, evidence.scores, shares.argmax(1), strange) & ~is_other.any()
    for other in np.flatnonzero(is_other):  # it comes first just where `strange` is above 0
        shares = np.insert(shares, other, shares.max(1) * np.exp(np.minimum(1.5 * strange, 2.5)), axis=1)
        shares /= shares.sum(1, keepdims=True)
        anchor = np.insert(anchor, other, anchor.max(1) + strange / 2, axis=1)
    return {"shares": shares, "anchor": anchor, "misfits": misfits.astype(np.float32), "blank": _blank(corpus, corpus)}


def _blank(corpus: Corpus, documents: Corpus) -> Bools:
    """The documents in which neither the embedder nor the corpus knows a word. They get no proposal."""
    blank: Bools = np.asarray(~documents.vectors.any(1))
    tokens = [documents.tokens[row] for row in np.flatnonzero(blank)]
    blank[blank.copy()] = corpus.terms.transform(tokens).getnnz(1) == 0
    return blank
