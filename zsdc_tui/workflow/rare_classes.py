"""Finds more documents of the classes that a large corpus's sample holds too few of to learn."""

import numpy as np

from zsdc_tui.sdk import Floats, Ints, Scores
from zsdc_tui.workflow.cascade import Cascade

RARE_SHARE = 0.005  # of the sample
RECRUITS_A_CLASS = 150
MOST_RECRUITS = 2000
_LEADS = 10  # a rare class's likeliest documents, which stand for it even if it is not their first


def recruits(cascade: Cascade, rest: Ints, sample: Ints, probabilities: Floats, named: Ints) -> Ints:
    """Documents of `rest` that a student of the sample finds likeliest to be of a rare class among those `named`."""
    sizes = np.bincount(probabilities.argmax(1), minlength=probabilities.shape[1])
    rare = named[sizes[named] < min(RARE_SHARE * len(sample), sizes.mean() / 3)]
    if not len(rare):
        return rest[:0]
    lessons = probabilities.copy()
    for position in rare:
        lessons[np.argsort(-probabilities[:, position], kind="stable")[:_LEADS]] = np.arange(len(sizes)) == position
    cascade.first_guesses(rest, sample, Scores(lessons), "Looking for rare classes")
    guesses, count = cascade.ranking[rest], min(RECRUITS_A_CLASS, MOST_RECRUITS // len(rare))
    chances = ((guesses.probabilities * (guesses.classes == position)).sum(1) for position in rare)
    return np.unique([rest[np.argsort(-chance, kind="stable")[:count]] for chance in chances])
