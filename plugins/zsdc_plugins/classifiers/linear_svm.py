"""A linear SVM on TF-IDF terms and document vectors side by side."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Examples, Floats, stage
from zsdc_tui.sdk.numerics import softmax
from zsdc_tui.sdk.terms import Terms

FILE = "svm.npz"


class LinearSvm:
    """One SVM for each class against the rest. Only fitting needs scikit-learn."""

    _terms: Terms
    _weights: Floats  # (terms, then vector components) × classes
    _bias: Floats

    def __init__(self, context: Context, cost: float) -> None:
        self._cost = cost

    def fit(self, corpus: Corpus, examples: Examples, rng: Generator) -> None:
        terms = corpus.terms
        # Averaged word vectors all point much the same way. Centred and scaled, any embedder weighs as the terms do.
        centre = corpus.vectors.mean(0)
        spread = max(float(np.sqrt(corpus.vectors.var(0).sum())), 1e-3)
        features = sp.hstack([terms.matrix, sp.csr_matrix((corpus.vectors - centre) / spread)], "csr", np.float64)
        weights, bias = each_against_rest(features, examples.balanced(), self._cost, rng)
        of_vectors = weights[len(terms.names) :]
        of_vectors /= spread
        self._terms = replace(terms, matrix=terms.matrix[:0])
        self._weights, self._bias = weights, bias - centre @ of_vectors

    def predict(self, corpus: Corpus) -> Floats:
        of_terms, of_vectors = np.split(self._weights, [len(self._terms.names)])
        margins = self._terms.transform(corpus.tokens) @ of_terms + corpus.vectors @ of_vectors + self._bias
        # Margins are not probabilities. This scale is near the one that held-out labels give for 2 to 80 classes,
        # and unlike fitting it, needs no trustworthy labels to spare.
        return softmax(np.float32(2 * np.log(len(self._bias))) * margins)

    def save(self, folder: Path) -> None:
        np.savez(folder / FILE, allow_pickle=False, weights=self._weights, bias=self._bias, **self._terms.pack())

    def load(self, folder: Path) -> None:
        with np.load(folder / FILE) as arrays:
            self._terms, self._weights, self._bias = Terms.unpack(arrays), arrays["weights"], arrays["bias"]


def each_against_rest(
    features: sp.csr_matrix, examples: Examples, cost: float, rng: Generator
) -> tuple[Floats, Floats]:
    """Features × classes weights, and a bias for each class. A class with no example keeps zeros."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights = np.zeros((features.shape[1], examples.class_count), np.float32)
    bias = np.zeros(examples.class_count, np.float32)
    svm = LinearSVC(C=cost, dual=True, tol=0.02, random_state=int(rng.integers(2**31)))
    # Like texts with unlike labels keep the solver going long after the weights have settled.
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with quiet, stage("Training the SVM", examples.class_count) as advance:
        for label in range(examples.class_count):
            members = examples.labels == label
            if members.any() and not members.all():
                svm.fit(features, members, examples.weights)
                weights[:, label], bias[label] = svm.coef_[0], svm.intercept_[0]
            advance(1)
    return weights, bias
