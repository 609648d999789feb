"""A corpus's geometry: its documents as points, and the graph of their nearest neighbours."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk.corpus import Arrays
from zsdc_tui.sdk.numerics import nearest, pack_sparse, principal_axes, unit, unpack_sparse
from zsdc_tui.sdk.progress import checkpoint, stage
from zsdc_tui.sdk.values import Floats, Ints

if TYPE_CHECKING:
    from zsdc_tui.sdk.corpus import Corpus

DIMENSIONS = 256
TOPICS = 128  # dimensions kept of the TF-IDF matrix
NEIGHBOURS = 24
EXACT = 10_000  # documents, up to which every pair is compared
CELL, REACH = 200, 4000  # beyond that, about so many documents share so many candidates
_SHAPE = DIMENSIONS, TOPICS, NEIGHBOURS, EXACT  # what is remembered holds only for these


@dataclass(frozen=True)
class Space:
    """Documents by meaning (their vectors) and by wording (their terms). It does not depend on any classes."""

    corpus: Corpus
    arrays: Arrays

    @classmethod
    def of(cls, corpus: Corpus) -> Space:
        return cls(corpus, corpus.remember("space", lambda: _build(corpus), _SHAPE))

    @property
    def points(self) -> Floats:
        """Documents × principal components, strongest first. Rows are about 1 long."""
        return self.arrays["points"]

    @cached_property
    def graph(self) -> sp.csr_matrix:
        """Documents × documents. A row sums to 1 over the document's neighbours, and those it is a neighbour of."""
        return unpack_sparse("graph", self.arrays)

    @property
    def places(self) -> Floats:
        """`points` drawn towards their neighbours, which takes out noise. Rows are 1 long."""
        kept = self.corpus.remember("places", lambda: {"rows": unit(self.smooth(self.points, 0.6, 3))}, _SHAPE)
        return kept["rows"]

    def smooth(self, values: Floats, reach: float, steps: int) -> Floats:
        """A row of `values` for each document, with the share `reach` of it drawn from its neighbours."""
        own, smoothed = (1 - reach) * values, values
        for _ in range(steps):
            smoothed = reach * (self.graph @ smoothed) + own
        return smoothed

    def project(self, other: Corpus) -> Floats:
        """Points for documents outside the corpus."""
        topics = self.corpus.terms.transform(other.tokens) @ self._topic_axes
        joint = _join(other.vectors, topics, self.arrays) - self.arrays["centre"]
        points: Floats = joint @ self.arrays["axes"]
        return points

    def extend(self, values: Floats) -> Callable[[Corpus], Floats]:
        """Carries a row for each document over to outside documents: a linear trend, and the neighbours' rest."""
        points, mean = self.points, values.mean(0)
        trend = np.linalg.solve(points.T @ points + np.eye(points.shape[1], dtype=np.float32), points.T @ values)
        rest, directions = values - mean - points @ trend, unit(points)

        def extended(other: Corpus) -> Floats:
            new = self.project(other)
            edges = _edges(nearest(unit(new), directions, _neighbour_count(len(points))), len(points))
            carried: Floats = mean + new @ trend + _by_row(edges) @ rest
            return carried

        return extended

    @cached_property
    def _topic_axes(self) -> Floats:
        axes: Floats = self.corpus.terms.matrix.T @ self.arrays["topic_mix"]
        return axes


def _build(corpus: Corpus) -> Arrays:
    # By column, a product jumps about among the documents' rows, which fit the processor's cache, not the terms'.
    vectors, matrix = corpus.vectors.astype(np.float32, copy=False), corpus.terms.matrix.tocsc()
    with stage("Finding neighbours"):
        mix, topics = _topics(matrix)
        # The longer the texts, the more their terms tell, and the less of them a sentence model has read.
        wording = np.clip(0.6 * (matrix.nnz / len(vectors) / 35) ** 0.25, 0.4, 0.9, dtype=np.float32)
        arrays = {"topic_mix": mix, "mean_vector": vectors.mean(0), "mean_topics": topics.mean(0)}
        arrays["wording"] = np.array(wording)
        points = _join(vectors, topics, arrays)
        arrays["centre"] = points.mean(0)
        points -= arrays["centre"]
        arrays["axes"] = principal_axes(points, DIMENSIONS)
        points = points @ arrays["axes"]
        edges = _edges(_neighbours(unit(points)), len(points))
        graph = _by_row(edges + edges.T)
    return {**arrays, "points": points, **pack_sparse("graph", graph)}


def _join(vectors: Floats, topics: Floats, arrays: Arrays) -> Floats:
    views = [unit(vectors - arrays["mean_vector"]), arrays["wording"] * unit(topics - arrays["mean_topics"])]
    joint: Floats = np.hstack(views, dtype=np.float32) / np.hypot(1, arrays["wording"])
    return joint


def _topics(matrix: sp.csc_matrix) -> tuple[Floats, Floats]:
    """The matrix's leading right singular vectors, as mixes of its rows (far smaller to keep), and the rows on them."""
    # The start is fixed because the result is remembered under no seed.
    mix: Floats = np.random.default_rng(0).standard_normal((matrix.shape[0], TOPICS + 16), np.float32)
    for _ in range(3):
        checkpoint()
        mix = matrix @ (matrix.T @ mix)
        mix = mix @ _whitener(mix.T @ mix)
    topics = matrix @ (matrix.T @ mix)
    whitener = _whitener(mix.T @ topics)
    strongest = whitener @ principal_axes(topics @ whitener, TOPICS)
    return mix @ strongest, topics @ strongest


def _whitener(products: Floats) -> Floats:
    """Given some vectors' dot products, the matrix that makes them orthonormal, without those that add nothing."""
    strengths, axes = np.linalg.eigh(products.astype(np.float64))
    kept = strengths > 1e-6 * strengths.max(initial=0)
    whitener: Floats = (axes[:, kept] / np.sqrt(strengths[kept])).astype(np.float32)
    return whitener


def _neighbour_count(size: int) -> int:
    """A small corpus has small groups, so fewer."""
    return min(NEIGHBOURS, max(1, int(np.sqrt(size) / 2)))


def _neighbours(directions: Floats) -> Ints:
    """Each document's nearest. In a large corpus they are sought among those nearest to the centre of its cell."""
    size, count = len(directions), _neighbour_count(len(directions))
    if size <= EXACT:
        return nearest(directions, directions, count)
    centres = directions[::CELL]
    for _ in range(4):
        cells = (directions @ centres.T).argmax(1)
        centres = unit(sp.csr_matrix((np.ones(size, np.float32), (cells, np.arange(size)))) @ directions)
    near = np.empty((size, count), np.int32)
    for cell, closeness in enumerate(centres @ directions.T):
        members = cells == cell
        candidates = np.flatnonzero(members | (closeness >= np.partition(closeness, -REACH)[-REACH]))
        near[members] = candidates[nearest(directions[members], directions[candidates], count)]
    return near


def _edges(near: Ints, size: int) -> sp.csr_matrix:
    """From each row to its neighbours among `size` documents, the nearer the stronger."""
    count = near.shape[1]
    strengths = 1 / np.arange(2, count + 2, dtype=np.float32)
    parts = np.tile(strengths, len(near)), near.ravel(), np.arange(0, near.size + 1, count)
    return sp.csr_matrix(parts, shape=(len(near), size))


def _by_row(edges: sp.csr_matrix) -> sp.csr_matrix:
    edges.data /= np.repeat(np.asarray(edges.sum(1)).ravel(), np.diff(edges.indptr))
    return edges
