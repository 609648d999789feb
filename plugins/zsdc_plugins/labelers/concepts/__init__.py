"""The `concepts` labeler: ranks a group's own phrases together with broader words that it may never use."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from zsdc_plugins.labelers.concepts.candidates import Candidates
from zsdc_plugins.labelers.concepts.choice import Candidate, share_out, varied
from zsdc_tui.sdk import Context, Corpus, Ints, Name, Naming, stage

READ = 5000  # documents in all, within the bounds below for each group
FEWEST, MOST = 50, 300


class Concepts:
    def __init__(self, context: Context) -> None:
        pass

    def name(self, corpus: Corpus, groups: Ints, rng: Generator) -> list[Naming]:
        count = int(groups.max(initial=-1)) + 1
        size = min(max(READ // (count + 1), FEWEST), MOST)
        # The documents in no group go last, as one more to contrast with.
        samples = [np.sort(rng.permutation(np.flatnonzero(groups == group))[:size]) for group in [*range(count), -1]]
        with stage("Naming groups", count) as advance:
            candidates, names, keywords = Candidates(corpus, samples), [], []
            for group in range(count):
                possible_names, possible_keywords = candidates.of(group)
                names.append(possible_names)
                keywords.append(varied(possible_keywords))
                advance(1)
        return [_naming(group, offered, keywords[group]) for group, offered in enumerate(share_out(names))]


def _naming(group: int, names: Sequence[Candidate], keywords: Sequence[Candidate]) -> Naming:
    offered = [Name(name.text, name.score, _via(name, keywords)) for name in names]
    return Naming(offered or [Name(f"group {group + 1}", 0.0)], [keyword.text for keyword in keywords])


def _via(name: Candidate, keywords: Sequence[Candidate]) -> str:
    """The keyword nearest to a name that is not plain from them."""
    if not keywords or any(name.stems & keyword.stems for keyword in keywords):
        return ""
    return max(keywords, key=lambda keyword: float(keyword.vector @ name.vector)).text
