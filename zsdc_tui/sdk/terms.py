"""A corpus's wording: its TF-IDF matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk.corpus import Arrays
from zsdc_tui.sdk.numerics import pack_sparse, pack_strings, unpack_sparse, unpack_strings
from zsdc_tui.sdk.values import Floats, Tokens

if TYPE_CHECKING:
    from zsdc_tui.sdk.corpus import Corpus

MOST_TERMS = 100_000


@dataclass(frozen=True)
class Terms:
    """Lower-case content words and, outside Japanese, pairs of words, each in two documents or more."""

    names: list[str]  # a pair is joined by a space
    idf: Floats
    matrix: sp.csr_matrix  # documents × terms, sublinear, rows of length 1
    pairs: bool

    @classmethod
    def of(cls, corpus: Corpus) -> Terms:
        return cls.unpack(corpus.remember("terms", lambda: cls._count(corpus).pack()))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def transform(self, tokens: Sequence[Tokens]) -> sp.csr_matrix:
        """Rows like those of `matrix`, for other documents."""
        known = self.columns
        rows = [[known[term] for term in _terms(text, self.pairs) if term in known] for text in tokens]
        return _weigh(_tally(rows, len(known)), self.idf)

    def pack(self) -> Arrays:
        return {
            "names": pack_strings(self.names),
            "idf": self.idf,
            "pairs": np.array(self.pairs),
            **pack_sparse("matrix", self.matrix),
        }

    @classmethod
    def unpack(cls, arrays: Arrays) -> Terms:
        names = unpack_strings(arrays["names"])
        return cls(names, arrays["idf"], unpack_sparse("matrix", arrays), bool(arrays["pairs"]))

    @classmethod
    def _count(cls, corpus: Corpus) -> Terms:
        pairs = corpus.language != "ja"
        seen: defaultdict[str, int] = defaultdict(count().__next__)
        rows = [list(map(seen.__getitem__, _terms(text, pairs))) for text in corpus.tokens]
        counts = _tally(rows, len(seen))
        spread = np.bincount(counts.indices, minlength=len(seen))
        kept = np.sort(np.argsort(-spread, kind="stable")[: min(MOST_TERMS, int((spread >= 2).sum()))])
        idf = (np.log((1 + len(rows)) / (1 + spread[kept])) + 1).astype(np.float32)
        names = list(seen)
        return cls([names[column] for column in kept], idf, _weigh(counts[:, kept], idf), pairs)


def _terms(text: Tokens, pairs: bool) -> list[str]:
    terms = list(map(str.lower, text.content()))
    if pairs:
        terms += map(" ".join, pairwise(map(str.lower, text.words)))
    return terms


def _tally(rows: list[list[int]], width: int) -> sp.csr_matrix:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
    counts = sp.csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))
    counts.sum_duplicates()
    return counts


def _weigh(counts: sp.csr_matrix, idf: Floats) -> sp.csr_matrix:
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    lengths = np.sqrt(np.asarray(counts.multiply(counts).sum(1)).ravel())
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
