"""The nearest n-gram baseline (Veeranna et al.), as Ohata et al. ran it."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from zsdc_plugins.selectors.margin import NearestName, class_vectors, cosine_scores
from zsdc_plugins.word_index import WordIndex, telling_words, word_embedder
from zsdc_tui.sdk import Context, Corpus, Fit, Floats, Scores, Task, WordVectors, stage
from zsdc_tui.sdk.numerics import unit

LONGEST_RUN = 3
NO_RUN = -2.0  # below any cosine


class NearestNgram(NearestName):
    """Proposes the class whose name is nearest to any run of one to three known words in the document."""

    def __init__(self, context: Context, similarity: float) -> None:
        self._similarity = similarity

    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit:
        embedder = word_embedder(corpus, "selector nearest-ngram")

        def mean_of_words(texts: Sequence[str]) -> Floats:
            # Not `embed`: a sentence model's vectors cannot be compared with its vectors for single words.
            words = map(telling_words, corpus.tokenizer.tokenize(texts))
            return unit(np.array([embedder.word_vectors(text).sum(0) for text in words]))

        names = class_vectors(task.classes, mean_of_words)

        def score(documents: Corpus) -> Scores:
            cosines = _best_cosines(WordIndex.of(list(map(telling_words, documents.tokens))), embedder, names)
            return cosine_scores(cosines, cosines.max(1) > max(self._similarity, NO_RUN))

        return Fit(score(corpus), score, exact=True)


def _best_cosines(index: WordIndex, embedder: WordVectors, names: Floats) -> Floats:
    """Documents × classes: the highest cosine between the name and the mean of a run."""
    vectors = embedder.word_vectors(index.words)
    known, toward_names = np.asarray(vectors.any(1)), vectors @ names.T
    best = np.full((len(index.starts) - 1, len(names)), NO_RUN, np.float32)
    with stage("Comparing n-grams with the class names", len(best)) as advance:
        for document, cosines in enumerate(best):
            numbers = index.numbers[index.starts[document] : index.starts[document + 1]]
            numbers = numbers[known[numbers]]
            words, products = sums, summed_products = vectors[numbers], toward_names[numbers]
            for length in range(1, min(LONGEST_RUN, len(numbers)) + 1):
                lengths = np.sqrt(np.einsum("ij,ij->i", sums, sums)).clip(1e-9)
                np.maximum(cosines, (summed_products / lengths[:, None]).max(0), out=cosines)
                sums, summed_products = sums[:-1] + words[length:], summed_products[:-1] + products[length:]
            advance(1)
    return best
