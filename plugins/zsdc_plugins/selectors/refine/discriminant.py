"""The step that refinement repeats: take each class's surest documents, and fit a linear model to them."""

import numpy as np

from zsdc_tui.sdk import Bools, Floats, Ints
from zsdc_tui.sdk.numerics import ranks_within

SHRINK = 0.5
SIZE = 0.6


def surest(classes: Ints, margins: Floats, share: float, least: int) -> Bools:
    """The `share` of each class that has the widest margins, and `least` of it if it has that many."""
    return ranks_within(classes, -margins) < np.maximum(least, share * np.bincount(classes)[classes])


def pseudo_labels(shares: Floats, share: float) -> Floats:
    """Documents × classes weights: 1 for the best class of each class's surest documents."""
    best = shares.argmax(1)
    leaders = np.sort(shares, axis=1)[:, -2:]
    weights = np.zeros_like(shares)
    weights[np.arange(len(best)), best] = surest(best, leaders[:, -1] - leaders[:, 0], share, least=3)
    return weights


def discriminant(points: Floats, weights: Floats) -> Floats:
    """Documents × classes scores, on a standard scale, of Gaussians that share a covariance."""
    sizes, mass, dimensions = weights.sum(0) + 1e-6, weights.sum(1), points.shape[1]
    means = weights.T @ points / sizes[:, None]
    weighted = points[mass > 0] * np.sqrt(mass[mass > 0])[:, None]
    within = (weighted.T @ weighted - (means.T * sizes) @ means) / sizes.sum()
    sphere = max(np.trace(within), 1e-3) / dimensions * np.eye(dimensions, dtype=np.float32)
    planes = np.linalg.solve((1 - SHRINK) * within + SHRINK * sphere, means.T)
    scores = points @ planes - (means * planes.T).sum(1) / 2 + SIZE * np.log(sizes + 1)
    # About what a document adds to its own score by being in the class. Left in, small classes never let one go.
    scores -= dimensions * weights / (sizes + 1)
    scores -= scores.mean(1, keepdims=True)
    standard: Floats = scores / (scores.std() + 1e-6)
    return standard
