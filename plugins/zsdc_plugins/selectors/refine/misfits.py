"""How likely each document is to fit none of the classes."""

import numpy as np

from zsdc_tui.sdk import Floats
from zsdc_tui.sdk.numerics import ranks_within
from zsdc_tui.sdk.space import Space


def misfit(space: Space, scores: Floats, shares: Floats) -> Floats:
    best, rows = shares.argmax(1), np.arange(len(shares))
    around = space.smooth(scores - scores.mean(0), 0.8, 8)
    own = around[rows, best]
    around[rows, best] = -np.inf
    lead = own - around.max(1) if shares.shape[1] > 1 else own
    most = np.maximum(3, np.minimum(0.15 * len(best) / shares.shape[1], np.bincount(best)[best] / 3))
    cores = (ranks_within(best, -own) < most).astype(np.float32)
    nearness = np.log(space.smooth(cores, 0.95, 25) + 1e-3)
    chance: Floats = 1 / (1 + np.exp(0.76 * lead + 0.55 * nearness + 1.96))
    return chance
