"""The default sampler: the documents whose answers would remove the most doubt from the rest."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Floats, Ints, Pick, Pool, Ranking, checkpoint
from zsdc_tui.sdk.numerics import unit

SHORTLIST = 1000
MOST_ANSWERED = 500  # earlier answers that are taken into account, beyond what the proposals already show
MOST_CHOSEN = 200  # a longer batch goes on by weighted chance
NOISE = 0.7  # the variance of an answer
UNRELATED = 0.1  # what is left of two documents' likeness if they have no likely class in common
SEARCH = 0.2  # the most of a batch that looks for rare classes
PATIENCE = 20  # answers a class, after which one that has none is taken to be absent


class Informative:
    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        ranking, labels = pool.ranking[pool.candidates], pool.task.labels
        answered, best = np.flatnonzero(labels >= 0), np.maximum(ranking.best, 0)
        sizes = np.bincount(best, minlength=len(pool.task.classes))
        sought = _likeliest_of_rare(ranking, sizes, labels[answered], rng)[: round(SEARCH * count)]

        doubt = np.clip(1 - ranking.margins, 1e-3, 1)
        stake = doubt / np.sqrt(sizes[best] + 10)  # a mistake costs a small class more
        order = np.argsort(rng.exponential(size=len(stake)) / stake)
        order = order[~np.isin(order, sought)]
        shortlist = order[:SHORTLIST]
        known = np.concatenate([rng.permutation(answered)[:MOST_ANSWERED], pool.candidates[sought]])
        involved = np.concatenate([pool.candidates[shortlist], known])
        covariance = _unexplained(_likeness(corpus.space.places[involved], pool.ranking[involved]), len(shortlist))
        # A shortlisted document stands for those that were as likely to be drawn and were not.
        stands_for = np.maximum(stake[shortlist], stake.sum() / SHORTLIST).astype(np.float32)
        chosen = shortlist[_greedy(covariance, stands_for, np.sqrt(doubt[shortlist]), min(count, MOST_CHOSEN))]

        rows = np.concatenate([sought, chosen, order[~np.isin(order, chosen)]])[:count]
        return [Pick(int(pool.candidates[row]), _reason(ranking, row, row in sought)) for row in rows]


def _reason(ranking: Ranking, row: int, sought: bool) -> str:
    if sought:
        return "it may be of a rare class that has no answer yet"
    if ranking.best[row] < 0 or ranking.misfits[row]:
        return "it seems to fit no class"
    return "two classes are close" if ranking.margins[row] < 0.3 else "it is like many unsure documents"


def _likeliest_of_rare(ranking: Ranking, sizes: Ints, answers: Ints, rng: Generator) -> Ints:
    """For each small class without an answer, the row that gives it the most probability, even as a runner-up."""
    if len(answers) > PATIENCE * len(sizes):
        return np.empty(0, int)
    rare = np.setdiff1d(np.flatnonzero(sizes < sizes.mean() / 2), answers)
    rows, places = np.nonzero(np.isin(ranking.classes, rare))
    order = np.argsort(-ranking.probabilities[rows, places], kind="stable")
    firsts = np.unique(ranking.classes[rows, places][order], return_index=True)[1]
    return rng.permutation(np.unique(rows[order[firsts]]))


def _likeness(places: Floats, ranking: Ranking) -> Floats:
    """An answer tells most about documents that are near it, and are torn between the same classes."""
    leanings = np.zeros(
        (len(places), ranking.classes.max(initial=0) + 2), np.float32
    )  # the last column takes the padding
    np.put_along_axis(leanings, ranking.classes, np.sqrt(ranking.probabilities), 1)
    alike = np.square(unit(leanings) @ unit(leanings).T)
    likeness: Floats = np.square(np.maximum(places @ places.T, 0)) * (UNRELATED + (1 - UNRELATED) * alike)
    return likeness


def _unexplained(likeness: Floats, count: int) -> Floats:
    """A Gaussian process's covariance among the first `count` documents, once it has seen the others' answers."""
    across, among = likeness[:count, count:], likeness[count:, count:]
    noisy = among + NOISE * np.eye(len(among), dtype=np.float32)
    covariance: Floats = likeness[:count, :count] - across @ np.linalg.solve(noisy, across.T)
    return covariance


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
