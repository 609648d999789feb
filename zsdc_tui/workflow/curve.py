"""How much the labels still change as answers come in."""

import numpy as np

from zsdc_tui.sdk import Floats, Ints, Ranking
from zsdc_tui.workflow.ledger import Ledger
from zsdc_tui.workflow.proposals import Proposals

ANSWERS_A_POINT = 10
SETTLED_ANSWERS = 40
SETTLED_CHANGE = 0.01


def extended(
    earlier: Proposals | None, ledger: Ledger, ranking: Ranking, class_ids: Ints, working: Ints
) -> tuple[Floats, Ints]:
    """The curve, with a new point if enough was answered since its last, and the labels at its last point."""
    answers = len(ledger.catalog.distinct_among(ledger.teaching))
    labels = np.where(ranking.best[working] >= 0, class_ids[ranking.best[working]], 0)
    undecided = ~ledger.teaching[working]
    confidence = ranking.confidence[working][undecided].mean() if undecided.any() else 1
    if earlier is None or not np.array_equal(earlier.class_ids, class_ids):
        return np.array([[answers, np.nan, confidence]]), labels

    then = np.zeros(ledger.catalog.slots, int)
    then[earlier.working] = earlier.labels_then
    then = np.where(then[working] > 0, then[working], labels)
    points = earlier.curve[earlier.curve[:, 0] <= answers]  # an undo takes points back
    if not len(points) or answers == points[0, 0]:
        return np.array([[answers, np.nan, confidence]]), labels
    if answers < points[-1, 0] + ANSWERS_A_POINT:
        return points, then
    changed = (then != labels)[undecided].mean() if undecided.any() else 0
    return np.vstack([points, [answers, changed, confidence]]), labels


def has_settled(points: Floats) -> bool:
    """Whether the latest answers, all together, changed almost none of the other labels."""
    before = np.flatnonzero(points[:, 0] <= points[-1, 0] - SETTLED_ANSWERS)
    return bool(len(before) and points[before[-1] + 1 :, 1].sum() < SETTLED_CHANGE)
