"""The default selector: class names, refined on the corpus, and corrected by decisions."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Bools, Context, Corpus, Fit, Floats, Ranking, Scores, Task
from zsdc_tui.sdk.numerics import softmax, unit


class Refine:
    def __init__(self, context: Context, threshold: float) -> None:
        self.threshold = threshold

    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit:
        space, count = corpus.space, len(task.classes)
        points = space.points[:, : max(96, 2 * count)]
        names = corpus.embed([f"{c.name} {c.description}" for c in task.classes])
        prior = corpus.vectors @ unit(names - names.mean(0)).T
        prior -= 0.5 * prior.mean(0)
        prior = _standard(prior)
        for hints, known in ((task.seeds, task.seeds >= 0), (task.labels, task.labels >= 0)):
            prior[known, hints[known]] += 3
        shares = softmax(3 * space.smooth(prior, 0.8, 10))
        for _ in range(6):
            shares[known] = 10 * np.eye(count)[task.labels[known]]
            means = shares.T @ points / (shares.sum(0)[:, None] + 1e-6)
            planes = unit(means).T
            shares = space.smooth(softmax(3 * (_standard(points @ planes) + 0.4 * prior)), 0.5, 3)
        return Fit(Scores(shares), lambda other: Scores(space.links(space.project(other)) @ shares))

    def select(self, ranking: Ranking) -> Bools:
        return (ranking.best >= 0) & ~ranking.misfits & (ranking.margins > self.threshold)


def _standard(scores: Floats) -> Floats:
    centred = scores - scores.mean(1, keepdims=True)
    standard: Floats = centred / (centred.std() + 1e-9)
    return standard
