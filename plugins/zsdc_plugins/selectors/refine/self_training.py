"""The step that refinement repeats: take each class's surest documents as examples, and score all by them."""

import numpy as np
import scipy.sparse as sp

from zsdc_tui.sdk import Bools, Corpus, Floats, Ints
from zsdc_tui.sdk.numerics import ranks_within, unit

DIMENSIONS = 200
SHRINK = 0.3  # of the covariance, towards a sphere
SIZE = 0.6  # how much a large class is favoured
WORDING = 0.5  # naive Bayes's share of a score, in a corpus large enough to estimate it
ENOUGH = 8  # documents a class; with fewer there is little to learn, and the scores fade
LIFT = 2.3  # the weight of a class's own rates, beside the corpus's 1


def surest(classes: Ints, margins: Floats, share: float, least: int) -> Bools:
    """The `share` of each class that has the widest margins, and `least` of it if it has that many."""
    chosen: Bools = ranks_within(classes, -margins) < np.maximum(least, share * np.bincount(classes)[classes])
    return chosen


def pseudo_labels(shares: Floats, share: float) -> tuple[Ints, Floats]:
    """Each document's best class, and a weight of 1 if it is among that class's surest, or else 0."""
    best, leaders = shares.argmax(1), np.sort(shares, axis=1)[:, -2:]
    return best, surest(best, leaders[:, -1] - leaders[:, 0], share, least=3).astype(np.float32)


def membership(labels: Ints, weights: Floats, count: int) -> sp.csr_matrix:
    """Documents × classes, with one entry a row."""
    return sp.csr_matrix((weights, labels, np.arange(len(labels) + 1)), shape=(len(labels), count))


class Learner:
    """Two models that err differently: a discriminant on the documents' places, and naive Bayes on their terms."""

    def __init__(self, corpus: Corpus, class_count: int) -> None:
        self._class_count = class_count
        self._points = unit(corpus.space.places[:, : max(DIMENSIONS, 2 * class_count)])
        self._say = min(1, (len(corpus) / class_count / ENOUGH) ** 2)
        self._terms = corpus.terms.matrix
        self._wording = WORDING * len(corpus) / (len(corpus) + 1000)

    def scores(self, labels: Ints, weights: Floats) -> Floats:
        """Documents × classes, on a standard scale. A document's own label has next to no say in its row."""
        examples = membership(labels, weights, self._class_count)
        by_place = _standard(_discriminant(self._points, examples))
        by_terms = _standard(_naive_bayes(self._terms, examples))
        return self._say * ((1 - self._wording) * by_place + self._wording * by_terms)


def _discriminant(points: Floats, examples: sp.csr_matrix) -> Floats:
    """Log-likelihoods under Gaussians that share a covariance."""
    labels, weights, dimensions = examples.indices, examples.data, points.shape[1]
    sizes = np.bincount(labels, weights, examples.shape[1]).astype(np.float32) + 1e-6
    means = examples.T @ points / sizes[:, None]
    weighted = points * np.sqrt(weights)[:, None]
    within = (weighted.T @ weighted - (means.T * sizes) @ means) / sizes.sum()
    sphere = max(np.trace(within), 1e-3) / dimensions * np.eye(dimensions, dtype=np.float32)
    planes = np.linalg.solve((1 - SHRINK) * within + SHRINK * sphere, means.T)
    scores: Floats = points @ planes - (means * planes.T).sum(1) / 2 + SIZE * np.log(sizes + 1)
    # About what an example adds to its own score. Left in, a small class would never let one go.
    scores[np.arange(len(labels)), labels] -= dimensions * weights / (sizes[labels] + 1)
    return scores


def _naive_bayes(terms: sp.csr_matrix, examples: sp.csr_matrix) -> Floats:
    """Log-likelihood ratios to the whole corpus, which also smooths each class's rate of each term."""
    labels, weights, lengths = examples.indices, examples.data, np.diff(terms.indptr)
    overall = terms.T @ np.ones(len(labels), np.float32)
    lifts = (examples.T @ terms).T.toarray(order="C")
    by_class, by_term = LIFT / (lifts.sum(0) + 1), overall.sum() / overall
    lifts *= by_class
    lifts *= by_term[:, None]
    # Each document's score for its own class, as if it had not been an example.
    own = terms.data * by_term[terms.indices] * np.repeat(weights * by_class[labels], lengths)
    without = np.log1p(np.maximum(lifts[terms.indices, np.repeat(labels, lengths)] - own, 0)) * terms.data
    scores: Floats = terms @ np.log1p(lifts, out=lifts)
    by_document = sp.csr_matrix((without, terms.indices, terms.indptr), terms.shape)
    scores[np.arange(len(labels)), labels] = by_document @ np.ones(terms.shape[1], np.float32)
    return scores


def _standard(scores: Floats) -> Floats:
    scores = scores - scores.mean(1, keepdims=True)
    standard: Floats = scores / (scores.std() + 1e-6)
    return standard
