import numpy as np
import pytest
from numpy.random import default_rng
from support import create, sample_classes, sample_corpus

from zsdc_tui.sdk import Pool, Ranking, Scores, Task
from zsdc_tui.sdk.checks import check_picks

SAMPLERS = ["informative", "uncertain", "confident", "random"]


def pool_of(probabilities=None, candidates=None):
    corpus = sample_corpus()
    task = Task.from_names(sample_classes(), len(corpus))
    if probabilities is None:
        probabilities = create("selector", "refine").fit(corpus, task, default_rng(0)).scores.probabilities
    return Pool(task, Ranking.of(Scores(probabilities)), np.arange(len(corpus)) if candidates is None else candidates)


def ask(name, pool, count, seed=0):
    picks = create("sampler", name).sample(sample_corpus(), pool, count, default_rng(seed))
    assert all(pick.reason for pick in check_picks(picks, pool.candidates, count))
    return np.array([pick.document for pick in picks], int)


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize("count", [1, 20, 230, 1000])
def test_a_batch_is_of_different_candidates(name, count):
    assert len(ask(name, pool_of(candidates=np.arange(1, 501, 2)), count)) == min(count, 250)


@pytest.mark.parametrize("name", SAMPLERS)
def test_no_candidates_or_no_proposals(name):
    assert len(ask(name, pool_of(candidates=np.empty(0, int)), 5)) == 0
    assert len(ask(name, pool_of(np.zeros((len(sample_corpus()), len(sample_classes())))), 5)) == 5


def test_uncertain_takes_the_narrowest_margins():
    pool = pool_of()
    assert np.array_equal(pool.ranking.margins[ask("uncertain", pool, 20)], np.sort(pool.ranking.margins)[:20])


def test_confident_takes_the_surest_of_each_class_in_turn():
    pool, count = pool_of(), len(sample_classes())
    picked = pool.ranking[ask("confident", pool, count)]
    assert sorted(picked.best) == list(range(count))
    assert picked.confidence.tolist() == [pool.ranking.confidence[pool.ranking.best == c].max() for c in picked.best]


def test_random_follows_the_seed():
    pool = pool_of()
    assert ask("random", pool, 20).tolist() == ask("random", pool, 20).tolist() != ask("random", pool, 20, 1).tolist()


def test_informative_asks_about_doubtful_documents_of_many_classes():
    pool = pool_of()
    picked = pool.ranking[ask("informative", pool, 20)]
    assert picked.margins.mean() < pool.ranking.margins.mean() - 0.1
    assert len(set(picked.best)) > len(sample_classes()) / 2


def test_informative_looks_for_a_class_that_has_no_proposal_until_it_has_an_answer():
    probabilities = np.zeros((len(sample_corpus()), len(sample_classes())))
    probabilities[:, :2] = 0.55, 0.45
    probabilities[123, :3] = 0.99, 0, 0.01
    pool = pool_of(probabilities, np.arange(1, len(probabilities)))
    assert 123 in ask("informative", pool, 10)
    pool.task.labels[0] = 2
    assert 123 not in ask("informative", pool, 10)


def test_informative_turns_away_from_what_has_been_answered():
    pool, places = pool_of(), sample_corpus().space.places
    first = ask("informative", pool, 10)
    pool = pool_of(candidates=np.setdiff1d(pool.candidates, first))
    unaware = ask("informative", pool, 10)
    pool.task.labels[first] = pool.ranking.best[first]
    aware = ask("informative", pool, 10)
    assert (places[aware] @ places[first].T).max(1).mean() < (places[unaware] @ places[first].T).max(1).mean() - 0.05
