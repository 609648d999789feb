"""A corpus's geometry: its documents as points, and the graph of their nearest neighbours."""

from __future__ import annotations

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
WORDING = 0.6  # their weight, where meaning has 1
NEIGHBOURS = 16


@dataclass(frozen=True)
class Space:
    """Documents by meaning (their vectors) and by wording (their terms). It does not depend on any classes."""

    corpus: Corpus
    arrays: Arrays

    @classmethod
    def of(cls, corpus: Corpus) -> Space:
        return cls(corpus, corpus.remember("space", lambda: _build(corpus)))

    @property
    def points(self) -> Floats:
        """Documents × principal components, strongest first. Rows are about 1 long."""
        return self.arrays["points"]

    @cached_property
    def graph(self) -> sp.csr_matrix:
        """Documents × documents. A row sums to 1 over the document's neighbours, and those it is a neighbour of."""
        return unpack_sparse("graph", self.arrays)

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

    def links(self, points: Floats) -> sp.csr_matrix:
        """Rows like those of `graph`, from projected points to the corpus's documents."""
        return _by_row(_edges(nearest(unit(points), unit(self.points), _reach(len(self.points))), len(self.points)))

    @cached_property
    def _topic_axes(self) -> Floats:
        axes: Floats = self.corpus.terms.matrix.T @ self.arrays["topic_mix"]
        return axes


def _build(corpus: Corpus) -> Arrays:
    vectors, matrix = corpus.vectors.astype(np.float32, copy=False), corpus.terms.matrix
    with stage("Finding neighbours"):
        mix = _topic_mix(matrix)
        topics = matrix @ (matrix.T @ mix)
        arrays = {"topic_mix": mix, "mean_vector": vectors.mean(0), "mean_topics": topics.mean(0)}
        joint = _join(vectors, topics, arrays)
        centre = joint.mean(0)
        joint -= centre
        axes = principal_axes(joint, DIMENSIONS)
        points = joint @ axes
        directions = unit(points)
        edges = _edges(nearest(directions, directions, _reach(len(points))), len(points))
    return {
        **arrays,
        "centre": centre,
        "axes": axes,
        "points": points,
        **pack_sparse("graph", _by_row(edges + edges.T)),
    }


def _join(vectors: Floats, topics: Floats, arrays: Arrays) -> Floats:
    views = [unit(vectors - arrays["mean_vector"]), WORDING * unit(topics - arrays["mean_topics"])]
    return np.hstack(views, dtype=np.float32) / np.float32(np.hypot(1, WORDING))


def _topic_mix(matrix: sp.csr_matrix) -> Floats:
    """The matrix's leading right singular vectors, as mixes of its rows: far smaller to keep than they are."""
    # The start is fixed because the result is remembered under no seed.
    mix: Floats = np.random.default_rng(0).standard_normal((matrix.shape[0], TOPICS + 16), np.float32)
    for _ in range(3):
        checkpoint()
        mix = matrix @ (matrix.T @ mix)
        mix = mix @ _whitener(mix)
    terms = matrix.T @ mix
    whitener = _whitener(terms)
    mix = mix @ whitener @ principal_axes(matrix @ (terms @ whitener), TOPICS)
    return mix


def _whitener(rows: Floats) -> Floats:
    """The matrix that makes the columns of `rows` orthonormal, without those that add nothing."""
    strengths, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    kept = strengths > 1e-6 * strengths.max(initial=0)
    return (axes[:, kept] / np.sqrt(strengths[kept])).astype(np.float32)


def _reach(size: int) -> int:
    """Neighbours a document, itself included: fewer in a small corpus, whose groups are small too."""
    return min(NEIGHBOURS, max(1, int(np.sqrt(size) / 2)))


def _edges(near: Ints, width: int) -> sp.csr_matrix:
    starts = np.arange(0, near.size + 1, near.shape[1])
    return sp.csr_matrix((np.ones(near.size, np.float32), near.ravel(), starts), shape=(len(near), width))


def _by_row(edges: sp.csr_matrix) -> sp.csr_matrix:
    edges.data /= np.repeat(np.asarray(edges.sum(1)).ravel(), np.diff(edges.indptr))
    return edges
