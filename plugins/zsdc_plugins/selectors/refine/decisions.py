"""From a person's decisions to better shares for every document."""

import numpy as np

from zsdc_plugins.selectors.refine.residuals import Residuals
from zsdc_plugins.selectors.refine.self_training import Learner, pseudo_labels
from zsdc_tui.sdk import Corpus, Floats, Ints, Task, checkpoint
from zsdc_tui.sdk.numerics import ranks_within, softmax

DECISION = 5.0  # a label's weight as an example, where a pseudo-label has 1
REJECTION = 0.5  # trust in the classes that a rejection leaves, where a label has 1
EXAMPLES = (0.7, 0.85)  # round by round, the share of each class that teaches
ANCHOR = 0.45  # the names' say while decisions are few, where the learner has 1
SHARPNESS = 4.5
HEDGE = 0.2  # taken off a model's shares before they are corrected, so that a sure mistake can be overturned


def with_decisions(corpus: Corpus, task: Task, named: Floats, anchor: Floats, misfits: Floats) -> tuple[Floats, ...]:
    """The corrected shares and misfits, and the learner's scores. A decided document's rows leave its decision out."""
    count, labelled = len(task.classes), task.labels >= 0
    allowed = np.ones(named.shape, bool)
    allowed[task.rejected[:, 0], task.rejected[:, 1]] = False
    decided = np.flatnonzero(labelled | ~allowed.all(1))
    decided = decided[np.argsort(ranks_within(task.labels[decided], -task.weights[decided]), kind="stable")]
    has_label, given = labelled[decided, None], np.eye(count, dtype=np.float32)[task.labels[decided]]
    residuals = Residuals(corpus.space.places, decided, np.where(labelled, task.weights, REJECTION)[decided])

    def corrected(shares: Floats) -> Floats:
        shares = (1 - HEDGE) * shares + HEDGE / count
        left = shares[decided] * allowed[decided]
        return residuals.correct(shares, np.where(has_label, given, left / (left.sum(1, keepdims=True) + 1e-9)))

    faith = _faith(named[labelled], task.labels[labelled])
    # A class that nobody has labelled has only its name to go by.
    trust = np.where(np.isin(np.arange(count), task.labels), faith, 1).astype(np.float32)
    anchor = anchor * (ANCHOR * trust * min(1, 3 * count / len(decided)))
    learner, shares = Learner(corpus, count), corrected(trust * named + (1 - trust) / count)
    for share in EXAMPLES:
        checkpoint()
        labels, weights = pseudo_labels(shares * allowed, share)
        labels[labelled], weights[labelled] = task.labels[labelled], DECISION * task.weights[labelled]
        learned = learner.scores(labels, weights)
        shares = corrected(corpus.space.smooth(softmax(SHARPNESS * (learned + anchor)), 0.45, 3))
    misfits = faith * misfits[:, None]
    misfits = residuals.correct(misfits, misfits[decided] * ~has_label)
    return shares, misfits[:, 0], learned


def _faith(named: Floats, labels: Ints) -> float:
    """From 1 down to 0 as labels show that the names predict nothing, like "0" and "1"."""
    leanings, sizes = named - 1 / named.shape[1], np.bincount(labels, minlength=named.shape[1])
    say = np.minimum(1, max(3, 2 * np.median(sizes)) / sizes[labels])  # one class's labels cannot outvote the rest
    slope = (say @ leanings[np.arange(len(labels)), labels] + 1) / (say @ np.square(leanings).sum(1) + 1)
    return float(np.clip(2 * slope, 0, 1))
