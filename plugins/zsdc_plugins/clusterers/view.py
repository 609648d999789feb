"""What groups are found in: points, a neighbour graph and terms, none of which should tell languages apart."""

import re
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk import Corpus, Floats, Ints
from zsdc_tui.sdk.numerics import nearest, principal_axes, unit

_KANA = re.compile("[ぁ-ゖァ-ヺ\u4e00-\u9fff]")
NEIGHBOURS = 16
BRIDGE = 1.0


@dataclass(frozen=True)
class View:
    points: Floats
    graph: sp.csr_matrix  # rows sum to 1
    wordings: list[tuple[Ints, sp.csr_matrix]]  # for each language, its documents and their terms

    @classmethod
    def of(cls, corpus: Corpus) -> "View":
        japanese = np.array([corpus.language == "ja" and bool(_KANA.search(text)) for text in corpus.texts])
        sides = [np.flatnonzero(japanese), np.flatnonzero(~japanese)]
        if min(map(len, sides)) < max(2, 0.02 * len(corpus)):
            return cls(corpus.space.points, corpus.space.graph, [(np.arange(len(corpus)), corpus.terms.matrix)])
        points = _without_language(corpus.vectors, sides)
        return cls(points, _bridged_graph(unit(points), sides), [(s, corpus.terms.matrix[s]) for s in sides])

    def walk(self, values: Floats, steps: int) -> Floats:
        """For each document, the mean of `values` where a random walk from it ends."""
        for _ in range(steps):
            values = self.graph @ values
        return values


def _without_language(vectors: Floats, sides: list[Ints]) -> Floats:
    """Takes off what separates a document from its closest match in the other language.

    The languages' own means would not do, since they also differ by which subjects each language covers.
    """
    first, second = (vectors[side] for side in sides)
    there, back = nearest(first, second, 1)[:, 0], nearest(second, first, 1)[:, 0]
    matched = np.flatnonzero(back[there] == np.arange(len(first)))
    points = vectors.astype(np.float32)
    if len(matched):
        points[sides[0]] -= (first[matched] - second[there[matched]]).mean(0)
    points = unit(points - points.mean(0))
    return points @ principal_axes(points, 256)


def _bridged_graph(points: Floats, sides: list[Ints]) -> sp.csr_matrix:
    """Links within each language, and across them where both documents choose each other."""

    def links(rows: Ints, columns: Ints) -> sp.csr_matrix:
        count = min(NEIGHBOURS, max(1, int(np.sqrt(len(columns)) / 2)))
        near = columns[nearest(points[rows], points[columns], count)].ravel()
        return sp.csr_matrix((np.ones(len(near), np.float32), (rows.repeat(count), near)), (len(points),) * 2)

    first, second = sides
    across = links(first, second) + links(second, first)
    edges = links(first, first) + links(second, second) + BRIDGE * across.multiply(across.T)
    edges += edges.T
    return sp.csr_matrix(edges.multiply(1 / edges.sum(1)))
