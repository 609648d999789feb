"""The `graph` clusterer: k-means on points smoothed over the neighbour graph, judged by random walks, then refined."""

import warnings

import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from zsdc_plugins.clusterers.refine import membership, refine
from zsdc_plugins.clusterers.view import View
from zsdc_plugins.threads import in_threads
from zsdc_tui.sdk import Context, Corpus, Floats, Ints, stage
from zsdc_tui.sdk.numerics import unit

COUNTS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 24, 28, 34, 40, 50)
ATTEMPTS = 6  # when the count is given
SAMPLE = 4000  # documents that k-means is fitted to
DIMENSIONS = 96
SMOOTHING = 12  # steps over the graph
WALK = 3  # steps of the walks that judge a grouping


class GraphClusterer:
    def __init__(self, context: Context) -> None:
        pass

    def cluster(self, corpus: Corpus, count: int | None, rng: Generator) -> Ints:
        size = len(corpus)
        if count is not None and count >= size:
            return np.arange(size)
        counts = [count] * ATTEMPTS if count else [k for k in COUNTS if k * k <= size]
        if max(counts, default=1) == 1:
            return np.zeros(size, int)
        view = View.of(corpus)
        with stage("Finding groups", len(counts) + 1) as advance:
            points = view.points[:, : max(DIMENSIONS, 2 * (count or 0))]
            # A long walk would blur small groups into each other.
            smoothed = unit(view.walk(points, min(SMOOTHING, size // (4 * counts[0]))))
            drafts = []
            # With several threads, the order of k-means' sums, and so its result, can change from run to run.
            with threadpool_limits(1, "openmp"):
                for k in counts:
                    drafts.append(_k_means(smoothed, k, rng))
                    advance(1)
            directions = unit(view.points)
            merits = in_threads(lambda groups: _stability(view, groups) + _silhouette(directions, groups), drafts)
            best = drafts[np.argmax(merits)]
            return refine(view, best, best.max() + 1)


def _k_means(points: Floats, count: int, rng: Generator) -> Ints:
    """Exactly `count` groups, even of points that are all the same."""
    sample = points[rng.permutation(len(points))[: max(SAMPLE, 4 * count)]]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        groups: Ints = KMeans(count, n_init=1, tol=1e-3, random_state=rng.integers(2**31)).fit(sample).predict(points)
    for empty in np.setdiff1d(np.arange(count), groups):
        groups[np.argmax(groups == np.bincount(groups).argmax())] = empty
    return groups


def _stability(view: View, groups: Ints) -> float:
    """How much more often than by chance two short random walks from one document end in the same group."""
    ends = view.walk(membership(groups, groups.max() + 1).T.toarray(order="C"), WALK)
    return float(ends.var(0).sum())


def _silhouette(directions: Floats, groups: Ints) -> float:
    """The mean silhouette by cosine, which needs only the groups' means."""
    rows, sizes = np.arange(len(groups)), np.bincount(groups)
    distances = 1 - directions @ (membership(groups, len(sizes)) @ directions).T / sizes
    own = distances[rows, groups] * sizes[groups] / np.maximum(sizes[groups] - 1, 1)
    distances[rows, groups] = np.inf
    other = distances.min(1)
    return float(np.mean((sizes[groups] > 1) * (other - own) / np.maximum(np.maximum(own, other), 1e-9)))
