"""The default sampler."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Pick, Pool
from zsdc_tui.sdk.numerics import unit


class Informative:
    def __init__(self, context: Context) -> None:
        pass

    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        doubtful = pool.candidates[np.argsort(pool.ranking.margins[pool.candidates], kind="stable")[: 15 * count]]
        points, worth, picks = unit(corpus.space.points[doubtful]), np.ones(len(doubtful)), []
        for _ in range(min(count, len(doubtful))):
            chosen = int(worth.argmax())
            picks.append(Pick(int(doubtful[chosen]), "two classes are close"))
            worth = np.minimum(worth, 1 - points @ points[chosen])
            worth[chosen] = -np.inf
        return picks
