import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import corpus_of, create

from zsdc_tui.sdk import ClassInfo, InputError, PluginError, Ranking, Scores, Task

VECTORS = "sport 1 0 0\nmoney 0 1 0\ngoal 2 0 1\nbank 0 3 1\nleft 1 0 2\nright 1 0 -2\nthe 0 9 0\n"
CLASSES = [ClassInfo("sport"), ClassInfo("Money")]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDC_CACHE", str(tmp_path))
    (tmp_path / "vectors.txt").write_text(VECTORS)
    embedder = create("embedder", "word2vec", vectors=str(tmp_path / "vectors.txt"))
    return lambda *texts: corpus_of(texts, embedder=embedder)


def fit(name, corpus, classes=CLASSES, **options):
    return create("selector", name, **options).fit(corpus, Task.from_names(classes, len(corpus)), None)


def select(labels, margins, name="margin", **options):
    probabilities = np.eye(5)[labels] * (np.array(labels) >= 0)[:, None]
    return create("selector", name, **options).select(Ranking.of(Scores(probabilities, np.array(margins))))


def test_the_margin_is_the_difference_of_cosines_to_the_mean_of_word_vectors(corpus):
    fitted = fit("margin", corpus("the goal", "goal bank bank"))
    assert fitted.exact
    assert list(Ranking.of(fitted.scores).best) == [0, 1]
    assert fitted.scores.margins == pytest.approx([2 / 5**0.5, (6 - 2) / 7])
    assert fitted.score(corpus("goal bank bank")).margins == pytest.approx([4 / 7])


@pytest.mark.parametrize("name", ["margin", "nearest-name", "nearest-ngram"])
def test_a_document_with_no_known_word_gets_no_proposal(corpus, name):
    scores = fit(name, corpus("zzz", "", "bank")).scores
    assert scores.probabilities.sum(1) == pytest.approx([0, 0, 1])
    assert list(scores.margins[:2]) == [0, 0]


@pytest.mark.parametrize("name", ["margin", "nearest-ngram"])
def test_a_class_name_with_no_known_word_is_named(corpus, name):
    with pytest.raises(InputError, match="'qwzx' or '!!'"):
        fit(name, corpus("goal"), [*CLASSES, ClassInfo("qwzx"), ClassInfo("!!")])


@pytest.mark.parametrize("info", [ClassInfo("C2", "money"), ClassInfo("C2", keywords=("bank", "money"))])
def test_a_description_or_keywords_can_stand_for_the_name(corpus, info):
    assert list(Ranking.of(fit("margin", corpus("goal", "bank"), [CLASSES[0], info]).scores).best) == [0, 1]


def test_a_class_for_documents_that_fit_none_is_refused(corpus):
    with pytest.raises(InputError, match=r"'rest'.*refine"):
        fit("margin", corpus("goal"), [*CLASSES, ClassInfo("rest", other=True)])


def test_classes_are_cut_to_the_smallest_that_has_a_selection():
    labels, margins = [0, 0, 0, 1, 1, 1, 2, -1], [0.1, 0.3, 0.2, 0.06, 0.04, 0.5, 0.01, 0.9]
    assert list(np.flatnonzero(select(labels, margins))) == [1, 2, 3, 5]
    assert list(np.flatnonzero(select(labels, margins, balance=False))) == [0, 1, 2, 3, 5]
    assert list(np.flatnonzero(select(labels, margins, cap=1))) == [1, 5]
    assert not select(labels, margins, threshold=0.5).any()
    assert list(select(labels, margins, "nearest-name")) == [True] * 7 + [False]


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(0, 1, width=32)), min_size=1), st.integers(1, 5))
def test_a_selection_is_even_and_takes_the_widest_margins(rows, cap):
    labels, margins = map(np.array, zip(*rows, strict=True))
    selected = select(labels, margins, cap=cap, threshold=0.25)
    counts = np.unique(labels[margins > 0.25], return_counts=True)[1]
    assert list(np.unique(labels[selected], return_counts=True)[1]) == [min([cap, *counts])] * len(counts)
    for label in set(labels[selected]):
        assert margins[selected & (labels == label)].min() >= margins[~selected & (labels == label)].max(initial=0)


def test_the_nearest_run_decides_and_runs_end_with_their_document(corpus):
    documents = corpus("bank bank bank left zzz right", "left", "right bank")
    assert list(Ranking.of(fit("nearest-name", documents).scores).best) == [1, 0, 1]
    scores = fit("nearest-ngram", documents).scores
    assert list(Ranking.of(scores).best) == [0, 0, 1]
    assert scores.margins[:2] == pytest.approx([1 - 3 / 10**0.5, 1 / 5**0.5], abs=1e-6)
    assert list(Ranking.of(fit("nearest-ngram", documents, similarity=0.99).scores).best) == [0, -1, -1]


def test_ngrams_need_word_vectors():
    class WholeTexts:
        name = "whole-texts"

    with pytest.raises(PluginError, match=r"nearest-ngram cannot work with the embedder whole-texts"):
        fit("nearest-ngram", corpus_of(["goal"], embedder=WholeTexts()))
