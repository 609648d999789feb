"""Broad headings, and how well each sums up a group."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from zsdc_tui.sdk import Corpus, Floats
from zsdc_tui.sdk.numerics import softmax, unit

LANGUAGES = ("en", "ja", "de")
SHARPNESS = 4.0  # of a document's vote, per standard deviation of its cosines


@dataclass(frozen=True)
class Heading:
    names: dict[str, str]  # by language
    cues: list[str]  # narrower words, in English
    path: list[int]  # from the broadest heading above it, down to itself


@cache
def headings() -> list[Heading]:
    found: list[Heading] = []
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            *names, cues = map(str.strip, line.split("|"))
            above = found[-1].path[: (len(line) - len(line.lstrip())) // 2] if found else []
            found.append(Heading(dict(zip(LANGUAGES, names, strict=True)), cues.split(", "), [*above, len(found)]))
    return found


class Thesaurus:
    """The headings as a corpus's embedder sees them, named in its language, or else in English."""

    def __init__(self, corpus: Corpus) -> None:
        self.names = [heading.names.get(corpus.language, heading.names["en"]) for heading in headings()]
        strings = [*self.names, *(cue for heading in headings() for cue in heading.cues)]
        vectors = corpus.remember("thesaurus", lambda: {"vectors": corpus.embed(strings)}, strings)["vectors"]
        size = len(self.names)
        self.vectors = vectors[:size]
        owners = np.r_[np.arange(size), np.repeat(np.arange(size), [len(heading.cues) for heading in headings()])]
        known = vectors.any(1)
        self._owners = np.eye(size, dtype=np.float32)[owners[known]]
        # Leaning each word towards the rest of its line settles which of its senses is meant.
        lines = unit(self._owners.T @ vectors[known] + self.vectors)
        entries = unit(vectors[known] + self._owners @ lines)
        self._entries = unit(entries - entries.sum(0) / max(len(entries), 1))

    def fits(self, groups: Sequence[Floats]) -> Floats:
        """Groups × headings, from 0 to 1, given the vectors of each group's documents.

        Each document votes for the words nearest to it, and a vote also counts for every broader heading. A heading
        fits if it gets most of the group's votes, few from other groups, and not all through one narrower heading.
        """
        votes = np.array([self._votes(vectors) for vectors in groups])
        widest_part = np.zeros_like(votes)
        for position, heading in reversed(list(enumerate(headings()))):
            for parent in heading.path[-2:-1]:
                votes[:, parent] += votes[:, position]
                widest_part[:, parent] = np.maximum(widest_part[:, parent], votes[:, position])
        fits = votes / np.sqrt(votes.sum(0) + 0.01) * (1 - 0.25 * (widest_part / (votes + 1e-9)) ** 4)
        # An embedder that knows few of the headings would hand them every vote.
        trusted: Floats = fits * self.vectors.any(1).mean()
        return trusted

    def _votes(self, vectors: Floats) -> Floats:
        cosines = vectors[vectors.any(1)] @ self._entries.T
        if not cosines.size:
            return np.zeros(len(self.names), np.float32)
        votes: Floats = softmax(SHARPNESS * cosines / (cosines.std(1, keepdims=True) + 1e-6)).mean(0) @ self._owners
        return votes
