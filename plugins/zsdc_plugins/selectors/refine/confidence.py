"""From shares, which only rank the classes, to probabilities that mean what they say."""

import numpy as np

from zsdc_tui.sdk import Floats, Ints
from zsdc_tui.sdk.numerics import softmax
from zsdc_tui.sdk.space import Space

TYPICAL = 0.7  # agreement of neighbours beyond chance
BACKING = 0.36
UNSEEN = 1.65  # the power that undoes the blur in probabilities carried over from neighbours


def sharpening(space: Space, shares: Floats, answers: int) -> float:
    """The power for `calibrated`: higher with more answers, and where neighbours mostly get the same class.

    The answers cannot set it themselves: they were asked about for being hard.
    """
    best, graph = shares.argmax(1), space.graph
    own = graph.diagonal().sum()
    alike = graph.data[best[graph.indices] == np.repeat(best, np.diff(graph.indptr))].sum()
    chance = np.square(np.bincount(best) / len(best)).sum()
    kappa = ((alike - own) / (len(best) - own + 1e-6) - chance) / (1 - chance + 1e-6)
    kappa += (TYPICAL - kappa) * 30 / (len(best) + 30)  # a small corpus says little about it
    return float((1 + 0.55 * answers / (answers + 60)) * np.sqrt(max(kappa, 0.15) / TYPICAL))


def backing(space: Space, shares: Floats, anchor: Floats, answers: int) -> Floats:
    """A factor on each document's power, from whether the names themselves speak for its class in its region.

    Refinement is as sure of a region that it merely drifted into. Answers take the names' place as they come.
    """
    rows, best, regional = np.arange(len(shares)), shares.argmax(1), space.smooth(anchor, 0.9, 10)
    own = regional[rows, best]
    regional[rows, best] = -np.inf
    factors: Floats = np.exp(BACKING * 100 / (100 + answers) * (np.tanh(own - regional.max(1)) - 0.5))
    return factors[:, None]


def against_rivals(probabilities: Floats, learned: Floats, labels: Ints) -> Floats:
    """Rows for labelled documents, in which only the label and its strongest rival have a chance.

    The gap between the two then ranks suspects. Probabilities alone bottom out, and so cannot tell a near miss
    from a label that is far off; the learner's scores can.
    """
    rows, logits = np.arange(len(labels)), 0.35 * np.log(probabilities) + 1.2 * learned
    own = logits[rows, labels]
    logits[rows, labels] = -np.inf
    logits[np.arange(logits.shape[1]) != logits.argmax(1)[:, None]] = -np.inf
    logits[rows, labels] = own
    return softmax(logits)


def calibrated(shares: Floats, power: Floats | float) -> Floats:
    raised = (np.maximum(shares, 0) + min(0.003, 0.2 / shares.shape[1])) ** power
    probabilities: Floats = raised / raised.sum(1, keepdims=True)
    return probabilities
