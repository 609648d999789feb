"""The words that set each class apart: they explain a proposal, and suggest keywords."""

from dataclasses import dataclass

import numpy as np

from zsdc_tui.sdk import Corpus, Floats, Ints


@dataclass(frozen=True)
class Wording:
    corpus: Corpus
    columns: Ints  # the terms that are single words
    weights: Floats  # words × classes: the mean weight of the word in the class
    lifts: Floats  # the same, as a log ratio to its mean in the other classes

    @classmethod
    def of(cls, corpus: Corpus, classes: Ints, class_count: int) -> "Wording":
        from scipy.sparse import csr_matrix

        terms, labelled = corpus.terms, np.flatnonzero(classes >= 0)
        words = [column for column, name in enumerate(terms.names) if " " not in name and not name.isdigit()]
        columns = np.array(words, int)
        columns = np.sort(columns[np.argsort(terms.idf[columns], kind="stable")[: 10_000_000 // max(class_count, 1)]])
        members = csr_matrix(
            (np.ones(len(labelled), np.float32), (labelled, classes[labelled])), (len(corpus), class_count)
        )
        sums, sizes = (
            (terms.matrix.T @ members)[columns].toarray(),
            np.bincount(classes[labelled], minlength=class_count),
        )
        inside = sums / np.maximum(sizes, 1).astype(np.float32)
        outside = (sums.sum(1, keepdims=True) - sums + 0.3) / np.maximum(len(labelled) - sizes, 1).astype(np.float32)
        return cls(corpus, columns, inside, np.log(np.maximum(inside / outside, 1)))

    def keywords(self, position: int, count: int) -> list[str]:
        return self._best(np.arange(len(self.columns)), self.weights[:, position] * self.lifts[:, position], count)

    def speaking_for(self, text: str, positions: list[int], count: int) -> list[list[str]]:
        """For each class, the words of the text that are commoner in it than elsewhere. A word serves one class."""
        row = self.corpus.terms.transform(self.corpus.tokenizer.tokenize([text[:20_000]]))
        _, words, places = np.intersect1d(self.columns, row.indices, assume_unique=True, return_indices=True)
        lifts = self.lifts[words][:, positions]
        support = row.data[places, None] * lifts * (lifts > 0.5) * self.weights[words][:, positions] ** 0.5
        support *= support == support.max(1, keepdims=True, initial=0)
        return [self._best(words, column, count) for column in support.T]

    def _best(self, words: Ints, scores: Floats, count: int) -> list[str]:
        best = np.argsort(-scores, kind="stable")[:count]
        return [self.corpus.terms.names[column] for column in self.columns[words[best[scores[best] > 0]]]]
