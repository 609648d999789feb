"""Moves documents to the groups that their meaning, their wording and their neighbours point to."""

import numpy as np
import scipy.sparse as sp

from zsdc_plugins.clusterers.view import View
from zsdc_tui.sdk import Floats, Ints, checkpoint
from zsdc_tui.sdk.numerics import softmax

ROUNDS = 8
WORDING = 4.0  # the weight of the evidence from terms, where that from points has 1
SHRINKAGE = 0.4  # of the covariance, towards a sphere
BORROWED = 0.6  # a group's terms are padded with the corpus's, by this share of an average group
TEMPERATURE = 4.0  # terms are not independent, so the evidence overstates
SETTLED = 0.002  # the share of documents still moving at which to stop


def membership(groups: Ints, count: int) -> sp.csr_matrix:
    """Groups × documents, 1 for a member."""
    size = len(groups)
    return sp.csr_matrix((np.ones(size, np.float32), (groups, np.arange(size))), shape=(count, size))


def refine(view: View, groups: Ints, count: int) -> Ints:
    """Classification EM. Every group that has a member keeps one."""
    scatter = view.points.T @ view.points
    for _ in range(ROUNDS):
        checkpoint()
        evidence = _by_meaning(view.points, scatter, membership(groups, count))
        for documents, terms in view.wordings:
            evidence[documents] += WORDING * _by_wording(terms, groups[documents], count)
        own = beliefs = softmax(evidence / TEMPERATURE)
        for _ in range(3):
            beliefs = 0.4 * own + 0.6 * view.walk(beliefs, 1)
        moved: Ints = beliefs.argmax(1)
        while len(emptied := np.setdiff1d(groups, moved)):
            moved = np.where(np.isin(groups, emptied), groups, moved)
        if np.mean(moved != groups) < SETTLED:
            return moved
        groups = moved
    return groups


def _by_meaning(points: Floats, scatter: Floats, members: sp.csr_matrix) -> Floats:
    """Log-likelihoods under Gaussians with one covariance, which discounts whatever varies within groups."""
    sizes = np.diff(members.indptr).astype(np.float32)
    means = members @ points / sizes[:, None]
    within = (scatter - (means.T * sizes) @ means) / len(points)
    ridge = SHRINKAGE * np.trace(within) / len(within) + 1e-5
    planes = np.linalg.solve((1 - SHRINKAGE) * within + ridge * np.eye(len(within), dtype=np.float32), means.T)
    evidence: Floats = points @ planes - 0.5 * (means * planes.T).sum(1) + np.log(sizes)
    return evidence


def _by_wording(terms: sp.csr_matrix, groups: Ints, count: int) -> Floats:
    """Naive Bayes log-likelihoods. A document is left out of its own group, or its rare words would hold it there."""
    lengths = np.asarray(terms.sum(1)).ravel()
    padding = BORROWED / count * np.asarray(terms.sum(0)).ravel() + 1e-9
    totals = (membership(groups, count) @ terms).T.toarray(order="C")
    masses = totals.sum(0) + padding.sum() + 1e-9
    evidence: Floats = terms @ np.log1p(totals / padding[:, None]) - np.outer(lengths, np.log(masses))

    rows = np.repeat(np.arange(len(groups)), np.diff(terms.indptr))
    others = np.maximum(totals[terms.indices, groups[rows]] - terms.data, 0)
    at_home = np.bincount(rows, terms.data * np.log1p(others / padding[terms.indices]), len(groups))
    evidence[np.arange(len(groups)), groups] = at_home - lengths * np.log(np.maximum(masses[groups] - lengths, 1e-9))
    return evidence
