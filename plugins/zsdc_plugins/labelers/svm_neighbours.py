"""Names from a linear SVM's keywords and their nearest words (Kato and Ito)."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix

from zsdc_plugins.classifiers.linear_svm import each_against_rest
from zsdc_plugins.word_index import WordIndex, lacking
from zsdc_tui.sdk import Context, Corpus, Examples, InputError, Ints, Name, Naming, Vocabulary

Weighted = Sequence[tuple[str, float]]
COST = 1.0


class SvmNeighbours:
    def __init__(self, context: Context, keywords: int, neighbours: int, min_documents: int, max_share: float) -> None:
        self._keyword_count = keywords
        self._neighbour_count = neighbours
        self._min_documents = min_documents
        self._max_share = max_share

    def name(self, corpus: Corpus, groups: Ints, rng: Generator) -> list[Naming]:
        if not isinstance(corpus.embedder, Vocabulary):
            raise lacking(corpus, "labeler svm-neighbours", "vocabulary of its own")
        if len(np.unique(groups)) < 2:
            raise InputError("svm-neighbours names a group by what sets it apart, so it needs two groups or more.")
        keywords = self._keywords(corpus, groups, rng)
        asked = list(dict.fromkeys(word for group in keywords for word, _ in group))
        neighbours = dict(zip(asked, corpus.embedder.nearest_words(asked, self._neighbour_count), strict=True))
        return [Naming(self._names(group, neighbours), [word for word, _ in group]) for group in keywords]

    def _keywords(self, corpus: Corpus, groups: Ints, rng: Generator) -> list[Weighted]:
        """Each group's nouns of largest positive weight, in an SVM for that group against the rest."""
        nouns, presence = self._presence(corpus)
        examples = Examples(int(groups.max()) + 1, groups, np.ones(len(groups)))
        keywords: list[Weighted] = []
        for weights in each_against_rest(presence, examples, COST, rng)[0].T:
            strongest = np.argsort(-weights, kind="stable")[: self._keyword_count]
            keywords.append([(nouns[noun], float(weights[noun])) for noun in strongest if weights[noun] > 0])
        return keywords

    def _presence(self, corpus: Corpus) -> tuple[list[str], csr_matrix]:
        """The nouns within the frequency limits, and which documents have each."""
        index = WordIndex.of([list(dict.fromkeys(tokens.nouns())) for tokens in corpus.tokens])
        documents = np.bincount(index.numbers)
        kept = np.flatnonzero((documents >= self._min_documents) & (documents <= self._max_share * len(corpus)))
        if not len(kept):
            raise InputError(
                f"No noun is in at least {self._min_documents} documents and at most {self._max_share:.0%} of them.",
                "Add documents, or change svm-neighbours.min_documents and svm-neighbours.max_share.",
            )
        presence = csr_matrix((np.ones(len(index.numbers)), index.numbers, index.starts))
        return [index.words[noun] for noun in kept], presence[:, kept]

    def _names(self, keywords: Weighted, neighbours: dict[str, list[tuple[str, float]]]) -> list[Name]:
        """Candidates by weight × cosine. One that two keywords lead to keeps its higher score."""
        candidates = []
        for keyword, weight in keywords:
            # A keyword is its own nearest word, even where the vocabulary lacks it.
            others = [(word, cosine) for word, cosine in neighbours[keyword] if word.casefold() != keyword.casefold()]
            nearest = [(keyword, 1.0), *others][: self._neighbour_count]
            candidates += [Name(word, weight * cosine, keyword) for word, cosine in nearest]
        best: dict[str, Name] = {}
        for name in sorted(candidates, key=lambda name: -name.score):
            best.setdefault(name.text.casefold(), name)
        return list(best.values())
