"""What groups are found in: points, a neighbour graph and terms, none of which should tell languages apart."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk import Bools, Corpus, Floats, Ints
from zsdc_tui.sdk.numerics import nearest, principal_axes, unit

_JAPANESE = re.compile("[ぁ-ゖァ-ヺ一-鿿]")
MINORITY = 0.02  # the share of documents from which a second language counts
ALLOWANCE = 0.06  # added to a cosine across languages, which runs lower than one within a language


@dataclass(frozen=True)
class View:
    points: Floats
    graph: sp.csr_matrix  # rows sum to 1
    wordings: list[tuple[Ints, sp.csr_matrix]]  # for each language, its documents and their terms

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        japanese = np.array([corpus.language == "ja" and bool(_JAPANESE.search(text)) for text in corpus.texts])
        sides = [np.flatnonzero(japanese), np.flatnonzero(~japanese)]
        if min(map(len, sides)) < MINORITY * len(corpus):
            return cls(corpus.space.points, corpus.space.graph, [(np.arange(len(corpus)), corpus.terms.matrix)])
        # The corpus's own space includes wording, which would part the languages before anything else.
        centred = unit(corpus.vectors - corpus.vectors.mean(0))
        points = centred @ principal_axes(centred, 256)
        return cls(points, _bilingual_graph(points, japanese), [(side, corpus.terms.matrix[side]) for side in sides])

    def walk(self, values: Floats, steps: int) -> Floats:
        """For each document, the mean of `values` where a random walk from it ends."""
        for _ in range(steps):
            values = self.graph @ values
        return values


def _bilingual_graph(points: Floats, japanese: Bools) -> sp.csr_matrix:
    size = len(points)
    count = int(np.clip(np.sqrt(size) / 2, 1, 16))
    # The last column adds half the allowance to a product across languages, and takes half off one within.
    side = (np.where(japanese, 1, -1) * np.sqrt(ALLOWANCE / 2)).astype(np.float32)
    near = nearest(np.c_[points, side], np.c_[points, -side], count).ravel()
    edges = sp.csr_matrix((np.ones(len(near), np.float32), (np.arange(size).repeat(count), near)), (size, size))
    edges += edges.T
    return sp.csr_matrix(edges.multiply(1 / edges.sum(1)))
