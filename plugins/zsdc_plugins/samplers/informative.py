"""The default sampler: the documents whose answers would remove the most doubt from the rest."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Floats, Ints, Pick, Pool, checkpoint

SHORTLIST = 1000
MOST_ANSWERED = 500  # earlier answers that are taken into account, beyond what the proposals already show
MOST_CHOSEN = 200  # a longer batch goes on in order of weighted chance
DOUBT = 1.5
RARITY = 0.5
NOISE = 0.3
OWN = 1.5
UNSEEN = 1.0


class Informative:
    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        ranking, labels = pool.ranking[pool.candidates], pool.task.labels
        doubt = np.clip(1 - ranking.margins, 1e-3, 1)
        classes = np.maximum(ranking.best, 0)
        unseen = np.bincount(labels[labels >= 0], minlength=len(pool.task.classes))[classes] == 0
        stake = doubt**DOUBT * (np.bincount(classes)[classes] + 10.0) ** -RARITY * np.where(unseen, UNSEEN, 1)
        order = np.argsort(rng.exponential(size=len(stake)) / stake)
        shortlist = order[:SHORTLIST]

        answered = rng.permutation(np.flatnonzero(labels >= 0))[:MOST_ANSWERED]
        places = corpus.space.places
        shared = _unexplained(places[pool.candidates[shortlist]], places[answered])
        # A shortlisted document stands for those that were as likely to be drawn and were not.
        stands_for = np.maximum(stake[shortlist], stake.sum() / SHORTLIST).astype(np.float32)
        chosen = shortlist[_greedy(shared, stands_for, doubt[shortlist] ** OWN, min(count, MOST_CHOSEN))]
        chosen = np.concatenate([chosen, order[~np.isin(order, chosen)]])[:count]

        def reason(row: int) -> str:
            if ranking.best[row] < 0 or ranking.misfits[row]:
                return "it seems to fit no class"
            if ranking.margins[row] < 0.3:
                return "two classes are close"
            return "its class has no answer yet" if unseen[row] else "it is like many unsure documents"

        return [Pick(int(pool.candidates[row]), reason(row)) for row in chosen]


def _unexplained(points: Floats, answered: Floats) -> Floats:
    """A Gaussian process's covariance among `points`, once it has seen the answered documents."""
    across = _likeness(points, answered)
    among = _likeness(answered, answered) + NOISE * np.eye(len(answered), dtype=np.float32)
    covariance: Floats = _likeness(points, points) - across @ np.linalg.solve(among, across.T)
    return covariance


def _likeness(first: Floats, second: Floats) -> Floats:
    return np.square(np.maximum(first @ second.T, 0))


def _greedy(covariance: Floats, stakes: Floats, doubts: Floats, count: int) -> Ints:
    """One at a time, the row whose answer would most lower the variance of all, each counted by its stake."""
    chosen: list[int] = []
    for _ in range(min(count, len(stakes))):
        checkpoint()
        variance = np.maximum(covariance.diagonal(), 0) + NOISE
        gain = doubts * (np.square(covariance) @ stakes) / variance
        gain[chosen] = -1
        chosen.append(row := int(gain.argmax()))
        covariance -= np.outer(covariance[row], covariance[row] / variance[row])
    return np.array(chosen, int)
