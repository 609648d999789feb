"""From scored candidates to short lists: varied within a group, and with no first name used twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from zsdc_tui.sdk import Floats

OFFERED = 10
REPEATED_WORD = 1.0  # the mark-down for sharing a word with a better candidate
SYNONYM = 3.0  # and for each unit of cosine with it above a half


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    stems: frozenset[str]  # the same for a phrase's inflections, and for its words in another order
    vector: Floats
    score: float


def varied(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best, each marked down for the words and the meaning that it shares with those before it."""
    vectors, scores = np.array([c.vector for c in candidates]), np.array([c.score for c in candidates])
    penalties = np.zeros(len(candidates))
    chosen: list[Candidate] = []
    while len(chosen) < OFFERED and np.isfinite(scores).any():
        left = scores - penalties
        best = candidates[left.argmax()]
        chosen.append(replace(best, score=float(left.max())))
        repeats = np.array([not best.stems.isdisjoint(c.stems) for c in candidates])
        penalties = np.maximum(penalties, REPEATED_WORD * repeats + SYNONYM * (vectors @ best.vector - 0.5).clip(0))
        scores[[c.stems == best.stems for c in candidates]] = -np.inf
    return chosen


def share_out(groups: Sequence[Sequence[Candidate]]) -> list[list[Candidate]]:
    """Each group's names, led by its best one that no other group has a better claim to. None, if it has no such."""
    shared: list[list[Candidate]] = [[] for _ in groups]
    taken: set[frozenset[str]] = set()
    claims = [(candidate, group) for group, candidates in enumerate(groups) for candidate in candidates]
    for first, group in sorted(claims, key=lambda claim: -claim[0].score):
        if not shared[group] and first.stems not in taken:
            taken.add(first.stems)
            # A name lost to another group stays on offer, behind the first.
            rest = [replace(c, score=min(c.score, first.score)) for c in groups[group] if c is not first]
            shared[group] = varied([first, *rest])
    return shared
