"""From class names alone to each document's shares of the classes."""

import numpy as np

from zsdc_plugins.selectors.refine.evidence import Evidence
from zsdc_plugins.selectors.refine.self_training import Learner, pseudo_labels
from zsdc_tui.sdk import Corpus, Floats, checkpoint
from zsdc_tui.sdk.numerics import softmax

# Round by round, the share of each class that teaches, and how far the names give way in a large corpus.
ROUNDS = ((0.35, 0), (0.5, 0), (0.65, 0), (0.8, 0.5), (0.85, 0.8))
ANCHOR = 0.8  # the names' say, where the learner has 1
SHARPNESS = 2.4
PRESENT = 0.68  # a class whose presence is lower is held back
HANDICAP = 5.0


def from_names(corpus: Corpus, evidence: Evidence) -> tuple[Floats, Floats]:
    """Documents × classes shares, and the evidence as it was last weighed, to anchor later learning."""
    space, learner = corpus.space, Learner(corpus, len(evidence.presence))
    handicap = HANDICAP * np.maximum(PRESENT - evidence.presence, 0)
    scores = space.smooth(evidence.scores, 0.3, 3)
    shares = softmax(3 * (space.smooth(evidence.scores - 0.45 * evidence.scores.mean(0), 0.75, 8) - handicap))
    plenty = len(corpus) / (len(corpus) + 150 * len(handicap))
    for share, yielded in ROUNDS:
        checkpoint()
        # In a name's usual level every class counts the same: a plain mean would hold a large class against itself.
        level = (shares.T @ scores / (shares.sum(0)[:, None] + 1e-6)).mean(0)
        anchor, say = scores - 0.8 * level, ANCHOR * (1 - plenty * yielded)
        learned = learner.scores(*pseudo_labels(shares, share))
        shares = space.smooth(softmax(SHARPNESS * (learned + say * anchor - handicap)), 0.7, 3)
    return shares, anchor - handicap
