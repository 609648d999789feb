"""Selection by the margin between the two nearest class names (Ohata, Shirai, Wakabayashi and Liu)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Bools, ClassInfo, Context, Corpus, Fit, Floats, InputError, Ranking, Scores, Task
from zsdc_tui.sdk.numerics import softmax, unit

# The method has no probabilities. These only present its cosines: a lead of 0.05 reads as odds of about 3 to 1.
TEMPERATURE = 0.04


class NearestName:
    """Proposes the class whose name is nearest by cosine, and selects every proposal. It does not learn."""

    def __init__(self, context: Context) -> None:
        pass

    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit:
        names = class_vectors(task.classes, corpus.embed)

        def score(documents: Corpus) -> Scores:
            return cosine_scores(documents.vectors @ names.T, np.asarray(documents.vectors.any(1)))

        return Fit(score(corpus), score, exact=True)

    def select(self, ranking: Ranking) -> Bools:
        return ranking.best >= 0


class Margin(NearestName):
    """Selects proposals that lead by more than `threshold`, widest first, up to the same number for each class."""

    def __init__(self, context: Context, threshold: float, cap: int, balance: bool) -> None:
        self._threshold = threshold
        self._cap = cap
        self._balance = balance

    def select(self, ranking: Ranking) -> Bools:
        clear = np.flatnonzero(super().select(ranking) & (ranking.margins > self._threshold))
        clear = clear[np.argsort(-ranking.margins[clear], kind="stable")]
        labels = ranking.best[clear]
        # A class with nothing above the threshold has no count here, so it cannot empty the others.
        present, counts = np.unique(labels, return_counts=True)
        size = counts.min(initial=self._cap) if self._balance else self._cap
        selected = np.zeros(len(ranking), bool)
        for label in present:
            selected[clear[labels == label][:size]] = True
        return selected


def class_vectors(classes: Sequence[ClassInfo], embed: Callable[[Sequence[str]], Floats]) -> Floats:
    """Each name's vector. A description and keywords, where the user gave them, together count as much as the name."""
    if other := next((info.name for info in classes if info.other), ""):
        # Taken as a name, "other" draws a tenth or more of the documents, hardly better than at random.
        raise InputError(
            f"This selector goes by class names alone, so it cannot find the documents that fit none ({other!r}).",
            "Remove that class, or use the selector refine.",
        )
    vectors = np.array(embed([info.name for info in classes]))
    details = {row: text for row, info in enumerate(classes) if (text := _details(info))}
    if details:
        vectors[list(details)] += embed(list(details.values()))
    if unknown := [repr(info.name) for info, vector in zip(classes, vectors, strict=True) if not vector.any()]:
        raise InputError(
            f"The embedder knows no word of the class name {' or '.join(unknown)}.",
            "Rename the class, describe it in common words, or use vectors for its language.",
        )
    return unit(vectors)


def cosine_scores(cosines: Floats, proposed: Bools) -> Scores:
    """Scores from documents × classes cosines, with a proposal only where `proposed`."""
    leaders = np.sort(cosines, axis=1)[:, -2:]
    return Scores(softmax(cosines / TEMPERATURE) * proposed[:, None], (leaders[:, -1] - leaders[:, 0]) * proposed)


def _details(info: ClassInfo) -> str:
    return ", ".join(filter(None, (info.description, *info.keywords)))
