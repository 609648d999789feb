"""Names groups by their telling words."""

import numpy as np
from numpy.random import Generator

from zsdc_tui.sdk import Context, Corpus, Ints, Name, Naming


class Concepts:
    def __init__(self, context: Context) -> None:
        pass

    def name(self, corpus: Corpus, groups: Ints, rng: Generator) -> list[Naming]:
        terms, namings, taken = corpus.terms, [], set()
        overall = np.asarray(terms.matrix.mean(0)).ravel()
        for group in range(groups.max() + 1):
            weights = np.asarray(terms.matrix[groups == group].sum(0)).ravel() / max(1, (groups == group).sum())
            weights -= 0.9 * overall
            best = [column for column in np.argsort(-weights)[:60] if " " not in terms.names[column]][:10]
            names = [Name(terms.names[c], float(weights[c])) for c in best if terms.names[c] not in taken]
            names = names or [Name(f"group {group + 1}", 0)]
            taken.add(names[0].text)
            namings.append(Naming(names, [terms.names[column] for column in best]))
        return namings
