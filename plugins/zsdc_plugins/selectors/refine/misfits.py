"""Which documents seem to fit no class: those in natural groups that no class claims."""

import numpy as np
import scipy.sparse as sp

from zsdc_plugins.selectors.refine.self_training import membership
from zsdc_tui.sdk import Bools, Floats, Ints, checkpoint
from zsdc_tui.sdk.numerics import ranks_within, unit
from zsdc_tui.sdk.space import Space

GROUPINGS = (1, 1.5, 2) * 3  # groups a class, in each of them
CORE = 0.08  # about the share of a class that counts as its best matches


def strangeness(space: Space, evidence: Floats, best: Ints) -> Floats:
    """Above 0 where a document's groups hold few of any class's best matches, and no name leads in them."""
    size, count = evidence.shape
    # A class swollen by strangers must not get best matches in proportion.
    most = np.maximum(3, CORE * np.sqrt(np.bincount(best)[best] * size / count))
    cores = ranks_within(best, -evidence[np.arange(size), best]) < most
    values = np.column_stack([cores / cores.mean(), evidence - evidence.mean(0) / 2]).astype(np.float32)
    points, claimed = unit(space.places[:, : max(64, count)]), np.zeros(size, np.float32)
    for seed, fineness in enumerate(GROUPINGS):
        members = _grouping(points, min(size, int(fineness * count) + 2), seed)
        means = members.T @ values / (members.T @ np.ones((size, 1), np.float32) + 1e-6)
        leaders = np.sort(means[:, 1:], axis=1)[:, -2:]
        lead = leaders[:, -1] - (leaders[:, 0] if count > 1 else 0)
        claimed += members @ (3 * np.log(means[:, 0] + 0.05) + 1.4 * lead)
    return space.smooth(-claimed / len(GROUPINGS), 0.5, 3)


def plain_misfits(space: Space, evidence: Floats, best: Ints, strange: Floats) -> Bools:
    """For when nobody has said that there are any: very strange, and among documents whose evidence is divided."""
    agreement = space.smooth((evidence.argmax(1) == best).astype(np.float32), 0.85, 10)
    return (strange > 1.25) & (agreement < 0.6)


def _grouping(points: Floats, count: int, seed: int) -> sp.csr_matrix:
    """Documents × groups, by spherical k-means. The seed is not the run's, as the result is remembered under none."""
    centres = points[np.random.default_rng(seed).choice(len(points), count, replace=False)]
    for _ in range(12):
        checkpoint()
        members = membership((points @ centres.T).argmax(1), np.ones(len(points), np.float32), count)
        centres = unit(members.T @ points)
    return members
