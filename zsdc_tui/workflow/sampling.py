"""Which documents the transformer reads. Every choice goes by digest, and so ignores the order of files."""

import numpy as np

from zsdc_tui.sdk import Bools, Ints
from zsdc_tui.sdk.numerics import ranks_within
from zsdc_tui.store.documents import Catalog
from zsdc_tui.workflow.ledger import Ledger

WHOLE = 30_000  # a corpus of up to this many distinct texts is read whole
SAMPLE = 14_000  # of a larger one; a class of 0.2% has about 28 documents in it
FIRST_LOOK = 600  # for the first proposals, within seconds
MOST_DECIDED = 12_000  # outside the sample


def bounded(keys: Ints) -> Ints:
    return keys if len(keys) <= WHOLE else keys[:SAMPLE]


def working_set(ledger: Ledger, first_look: bool = False, recruits: Ints | None = None) -> Ints:
    """The documents to learn from: a sample, any sought out for rare classes, and the decided ones."""
    catalog = ledger.catalog
    chosen = np.zeros(catalog.slots, bool)
    chosen[catalog.distinct[:FIRST_LOOK] if first_look else _sample(catalog)] = True
    if recruits is not None:
        chosen[recruits] = True
    decided = catalog.distinct_among(ledger.teaching)
    decided = decided[~chosen[decided]]
    chosen[evenly(decided, ledger.labels[decided], FIRST_LOOK if first_look else MOST_DECIDED)] = True
    return catalog.distinct[chosen[catalog.distinct]]


def evenly(keys: Ints, classes: Ints, most: int) -> Ints:
    """At most `most` keys, in their order, leaving out the last ones of the largest classes."""
    return keys[np.sort(np.argsort(rank_within(classes), kind="stable")[:most])] if len(keys) > most else keys


def rank_within(groups: Ints) -> Ints:
    """For each item, how many of its group come before it."""
    return ranks_within(groups, np.zeros(len(groups)))


def mask_of(keys: Ints, slots: int) -> Bools:
    mask = np.zeros(slots, bool)
    mask[keys] = True
    return mask


def _sample(catalog: Catalog) -> Ints:
    """A small corpus is not drowned by millions of source documents, nor the other way round."""
    if len(catalog.distinct) <= WHOLE or not catalog.is_source.any():
        return bounded(catalog.distinct)
    return evenly(catalog.distinct, catalog.is_source[catalog.distinct].astype(np.int8), SAMPLE)
