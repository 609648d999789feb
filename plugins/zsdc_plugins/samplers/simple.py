"""Samplers that go by the ranking alone."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Pick, Pool


class Uncertain:
    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        order = np.argsort(pool.ranking.margins[pool.candidates], kind="stable")
        return [
            Pick(int(document), "two classes are close" if pool.ranking.best[document] >= 0 else "it has no proposal")
            for document in pool.candidates[order[:count]]
        ]


class Confident:
    """Takes the classes in turn, or the easiest class would fill every batch."""

    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        ranking = pool.ranking[pool.candidates]
        by_class = np.lexsort((-ranking.confidence, ranking.best))
        classes = ranking.best[by_class]
        turns = np.arange(len(classes)) - np.searchsorted(classes, classes)
        order = by_class[np.lexsort((-ranking.confidence[by_class], turns, classes < 0))]
        return [
            Pick(int(pool.candidates[i]), "its proposal is sure" if ranking.best[i] >= 0 else "it has no proposal")
            for i in order[:count]
        ]


class Random:
    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        return [Pick(int(document), "it was drawn at random") for document in rng.permutation(pool.candidates)[:count]]
