"""Every embedder works with every selector and classifier."""

from functools import cache

import numpy as np
import pytest
from support import corpus_of, create, sample_classes, sample_rows

from zsdc_tui.registry import registry
from zsdc_tui.sdk import Examples, Fittable, Ranking, Task

QUICK = {"textcnn": {"epochs": 2}}


def built_in(kind):
    return [plugin.name for plugin in registry().plugins(kind) if str(plugin.factory).startswith("zsdc_plugins.")]


@cache
def corpus_for(embedder_name, language):
    texts, embedder = [row["text"] for row in sample_rows(language)], create("embedder", embedder_name, language)
    if isinstance(embedder, Fittable) and embedder.needs_fit():
        embedder.fit(texts)
    return corpus_of(texts, language, embedder)


@cache
def training_set(embedder_name, selector_name, language):
    corpus, selector = corpus_for(embedder_name, language), create("selector", selector_name, language)
    task = Task.from_names(sample_classes(language), len(corpus))
    ranking = Ranking.of(selector.fit(corpus, task, np.random.default_rng(0)).scores)
    rows = np.flatnonzero(selector.select(ranking))
    selected = corpus_of([corpus.texts[row] for row in rows], language, corpus.embedder)
    selected.vectors = corpus.vectors[rows]
    return selected, Examples(len(task.classes), ranking.best[rows], np.ones(len(rows)))


def times_chance(embedder, selector, classifier, language="en"):
    """Mean recall of the sample's classes, over what guessing would get."""
    selected, examples = training_set(embedder, selector, language)
    assert len(set(examples.labels)) == examples.class_count
    model = create("classifier", classifier, language, **QUICK.get(classifier, {}))
    model.fit(selected, examples, np.random.default_rng(0))
    said = model.predict(corpus_for(embedder, language)).argmax(1)
    gold = np.array([row["gold"] for row in sample_rows(language)])
    return sum((said[gold == info.name] == label).mean() for label, info in enumerate(sample_classes(language)))


@pytest.mark.parametrize("classifier", built_in("classifier"))
@pytest.mark.parametrize("selector", built_in("selector"))
@pytest.mark.parametrize("embedder", built_in("embedder"))
def test_each_combination_is_well_above_chance(embedder, selector, classifier):
    assert times_chance(embedder, selector, classifier) > 2.5


@pytest.mark.parametrize("classifier", built_in("classifier"))
@pytest.mark.parametrize("embedder", ["minilm", "word2vec"])
def test_the_published_selector_works_in_japanese(embedder, classifier):
    assert times_chance(embedder, "margin", classifier, "ja") > 2.5
