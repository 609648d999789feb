"""A corpus's wording: its TF-IDF matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, count, repeat
from operator import ne
from typing import TYPE_CHECKING

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk.corpus import Arrays
from zsdc_tui.sdk.numerics import pack_sparse, pack_strings, unpack_sparse, unpack_strings
from zsdc_tui.sdk.values import Bools, Floats, Ints, Tokens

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
        found = _Found(tokens, self.pairs)
        names = found.names(np.ones(found.counts.shape[1], bool))
        columns = np.fromiter(map(self.columns.get, names, repeat(-1)), int)
        known = np.flatnonzero(columns >= 0)
        moves = _tally(known, columns[known], (len(columns), len(self.names)))
        return _weigh(found.counts @ moves, self.idf)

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
        found = _Found(corpus.tokens, pairs)
        spread = found.counts.getnnz(0)
        kept = spread >= 2
        kept[np.argsort(-spread, kind="stable")[MOST_TERMS:]] = False
        idf = (np.log((1 + len(corpus)) / (1 + spread[kept])) + 1).astype(np.float32)
        return cls(found.names(kept), idf, _weigh(found.counts[:, kept], idf), pairs)


class _Found:
    """Counts of every word in some texts, then of every pair. Most pairs occur once, so few are ever spelled out."""

    def __init__(self, tokens: Sequence[Tokens], pairs: bool) -> None:
        self._words, numbers = _numbered(chain.from_iterable(text.words for text in tokens))
        texts = np.repeat(np.arange(len(tokens), dtype=np.int32), [len(text.words) for text in tokens])
        content = np.fromiter(map(ne, chain.from_iterable(text.tags for text in tokens), repeat("function")), bool)
        of_words = _tally(texts[content], numbers[content], (len(tokens), len(self._words)))
        paired = pairs & (texts[:-1] == texts[1:])
        codes = numbers[:-1][paired].astype(np.int64) << 32 | numbers[1:][paired]
        self._codes, columns = np.unique(codes, return_inverse=True)
        of_pairs = _tally(texts[1:][paired], columns, (len(tokens), len(self._codes)))
        self.counts = sp.hstack([of_words, of_pairs], "csr")

    def names(self, wanted: Bools) -> list[str]:
        words = self._words
        codes = self._codes[wanted[len(words) :]].tolist()
        return [*compress(words, wanted), *(f"{words[code >> 32]} {words[code & 0xFFFFFFFF]}" for code in codes)]


def _numbered(words: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct words in lower case, and each word's place among them."""
    seen: defaultdict[str, int] = defaultdict(count().__next__)
    spellings = np.fromiter(map(seen.__getitem__, words), np.int32)
    lowered: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.array([lowered[spelling.lower()] for spelling in seen], np.int32)
    return list(lowered), numbers[spellings]


def _tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sp.csr_matrix:
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _weigh(counts: sp.csr_matrix, idf: Floats) -> sp.csr_matrix:
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    lengths = np.sqrt(np.asarray(counts.multiply(counts).sum(1)).ravel())
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts
