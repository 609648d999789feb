"""From class names alone to each document's shares of the classes."""

import numpy as np

from zsdc_plugins.selectors.refine.discriminant import discriminant, pseudo_labels
from zsdc_plugins.selectors.refine.evidence import Evidence
from zsdc_tui.sdk import Floats, checkpoint
from zsdc_tui.sdk.numerics import softmax, unit
from zsdc_tui.sdk.space import Space

SHARES = (0.35, 0.45, 0.55, 0.65, 0.7, 0.7)  # of each class, taken as examples in each round
DIMENSIONS = 160
ANCHOR = 0.85
SHARPNESS = 2.2
PRESENT = 0.68
ABSENT = 5.0
CENTRE = 0.8
REACH = 0.7
PS = 0.3
AVG = 0.55


def from_names(space: Space, evidence: Evidence) -> tuple[Floats, Floats]:
    """Documents × classes shares, and the evidence as it was last weighed, to anchor later learning."""
    points = unit(space.places[:, : max(int(DIMENSIONS), 2 * len(evidence.presence))])
    handicap = ABSENT * np.maximum(PRESENT - evidence.presence, 0)
    scores = space.smooth(evidence.scores, PS, 3)
    shares = softmax(3 * (space.smooth(evidence.scores - 0.45 * evidence.scores.mean(0), 0.75, 8) - handicap))
    total = np.zeros_like(shares)
    for share in SHARES:
        checkpoint()
        # A name's level is judged with every class counting the same: the plain mean would hold a large class's
        # own documents against it.
        level = (shares.T @ scores / (shares.sum(0)[:, None] + 1e-6)).mean(0)
        anchor = ANCHOR * (scores - CENTRE * level) - handicap
        fitted = discriminant(points, pseudo_labels(shares, share))
        shares = space.smooth(softmax(SHARPNESS * (fitted + anchor)), REACH, 3)
        total = AVG * total + shares
    return total / total.sum(1, keepdims=True), anchor
