"""Groups documents by k-means on points smoothed over their neighbour graph."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Ints, stage
from zsdc_tui.sdk.numerics import unit


class GraphClusterer:
    def __init__(self, context: Context) -> None:
        pass

    def cluster(self, corpus: Corpus, count: int | None, rng: Generator) -> Ints:
        from sklearn.cluster import KMeans

        count = min(count or round(len(corpus) ** 0.3), len(corpus))
        if count <= 1:
            return np.zeros(len(corpus), int)
        with stage("Finding groups"):
            points = unit(corpus.space.smooth(corpus.space.points, 0.8, 5))
            groups: Ints = KMeans(count, n_init=2, random_state=int(rng.integers(2**31))).fit_predict(points)
        for empty in np.setdiff1d(np.arange(count), groups):
            groups[np.argmax(groups == np.bincount(groups).argmax())] = empty
        return groups
