"""From a person's decisions to better shares for every document."""

import numpy as np

from zsdc_plugins.selectors.refine.discriminant import discriminant, pseudo_labels
from zsdc_plugins.selectors.refine.residuals import Residuals
from zsdc_tui.sdk import Floats, Task, checkpoint
from zsdc_tui.sdk.numerics import ranks_within, softmax
from zsdc_tui.sdk.space import Space

DECISION = 10.0  # a decision's weight, where a pseudo-label has 1
REJECTION = 0.5  # trust in the classes that are left after one
ANCHOR = 0.6
SHARPNESS = 3.0
FIRST = 0.8
KEEP = 0.12
REACH = 0.5
SHARE = 0.8
FADE = 3.0


def with_decisions(space: Space, task: Task, named: Floats, anchor: Floats, misfit: Floats) -> tuple[Floats, Floats]:
    """The shares and misfits from names, corrected. A decided document's row leaves its own decision out."""
    count, labelled = len(task.classes), task.labels >= 0
    allowed = np.ones_like(named)
    allowed[task.rejected[:, 0], task.rejected[:, 1]] = 0
    decided = np.flatnonzero(labelled | ~allowed.all(1))
    decided = decided[np.argsort(ranks_within(task.labels[decided], -task.weights[decided]), kind="stable")]
    given = np.eye(count, dtype=np.float32)[task.labels[decided]] * labelled[decided, None]
    trust = np.where(labelled, task.weights, REJECTION)[decided].astype(np.float32)
    residuals = Residuals(space.places, decided, trust)

    def corrected(shares: Floats) -> Floats:
        left = (shares[decided] + 1e-3) * allowed[decided]
        left /= left.sum(1, keepdims=True) + 1e-9
        return residuals.correct(shares, np.where(labelled[decided, None], given, left))

    faith = _faith(named[labelled], task.labels[labelled])
    named = faith * named + (1 - faith) / count
    anchor = anchor * (ANCHOR * faith * min(1, FADE * count / len(decided)))
    shares = corrected(FIRST * named + (1 - FIRST) / count)
    for _ in range(2):
        checkpoint()
        weights = pseudo_labels(shares * allowed, SHARE)
        weights[decided] = DECISION * trust[:, None] * given
        fitted = space.smooth(softmax(SHARPNESS * (discriminant(space.places, weights) + anchor)), REACH, 3)
        shares = corrected((1 - KEEP) * fitted + KEEP * named)
    misfit = faith * misfit[:, None]
    return shares, residuals.correct(misfit, np.where(labelled[decided, None], 0, misfit[decided]))[:, 0]


def _faith(named: Floats, labels: Floats) -> float:
    """From 1 down to 0 as labels show that the names mean nothing, like "0" and "1"."""
    leanings = named - 1 / named.shape[1]
    slope = (leanings[np.arange(len(labels)), labels].sum() + 1) / (np.square(leanings).sum() + 1)
    return float(np.clip(slope / 0.5, 0, 1))
