from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng
from support import corpus_of, create, sample_classes, sample_corpus, sample_rows

from zsdc_plugins.selectors.refine import residuals
from zsdc_tui.sdk import ClassInfo, Corpus, Ranking, Scores, Task, space
from zsdc_tui.sdk.checks import check_scores
from zsdc_tui.sdk.numerics import nearest, unit

OTHER = ClassInfo("other", other=True)


def gold(language="en"):
    """Each sample document's class, or -1 if it fits none."""
    names = [info.name for info in sample_classes(language)]
    return np.array([names.index(row["gold"]) if row["gold"] in names else -1 for row in sample_rows(language)])


def task_for(classes, size, answered=(), labels=None):
    task, answered = Task.from_names(classes, size), list(answered)
    if answered:
        task.labels[answered], task.weights[answered] = labels[answered], 1
    return task


def fit(corpus, task):
    result = create("selector", "refine", corpus.language).fit(corpus, task, default_rng(0))
    check_scores(result.scores, len(corpus), len(task.classes))
    return result


def proposals(language="en", classes=None, answered=(), labels=None, **changes):
    corpus = sample_corpus(language)
    labels = gold(language) if labels is None else labels
    task = task_for(classes or sample_classes(language), len(corpus), answered, labels)
    return Ranking.of(fit(corpus, replace(task, **changes)).scores)


def accuracy(ranking, language="en", among=slice(None)):
    truth = gold(language)[among]
    return (ranking.best[among] == truth)[truth >= 0].mean()


def first_fitting(count, language="en"):
    return np.flatnonzero(gold(language) >= 0)[:count]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_names_alone_beat_the_nearest_name(language):
    corpus = sample_corpus(language)
    task = Task.from_names(sample_classes(language), len(corpus))
    baseline = create("selector", "nearest-name", language).fit(corpus, task, default_rng(0))
    assert accuracy(proposals(language), language) > accuracy(Ranking.of(baseline.scores), language) + 0.01


def test_the_selection_is_right_more_often_and_holds_every_class():
    ranking = proposals()
    selected = create("selector", "refine").select(ranking)
    assert accuracy(ranking, among=selected) > accuracy(ranking, among=~selected) + 0.15
    strictest = create("selector", "refine", threshold=1).select(ranking)
    assert set(ranking.best[strictest]) == set(range(len(sample_classes())))
    assert strictest.mean() == pytest.approx(0.15, abs=0.01)


def test_misfits_and_documents_without_a_proposal_are_never_selected():
    scores = Scores(np.array([[1, 0], [1, 0], [0, 0], [0, 1.0]]), misfits=np.array([False, True, False, True]))
    assert create("selector", "refine").select(Ranking.of(scores)).tolist() == [True, False, False, False]


def test_descriptions_and_keywords_carry_names_that_mean_nothing():
    classes = sample_classes()
    described = [ClassInfo(str(place), info.description) for place, info in enumerate(classes)]
    keyed = [ClassInfo(str(place), keywords=tuple(info.description.split(", "))) for place, info in enumerate(classes)]
    assert min(accuracy(proposals(classes=described)), accuracy(proposals(classes=keyed))) > 0.55


def test_names_written_as_identifiers_read_as_words():
    plain, coded = (
        proposals(classes=[*sample_classes()[:3], *map(ClassInfo, names)])
        for names in (["product question", "Feature Request"], ["product_question", "FeatureRequest"])
    )
    assert np.array_equal(plain.probabilities, coded.probabilities)


def test_english_names_label_japanese_text():
    english = {"スポーツ": "sports", "政治": "politics", "経済": "economy"}
    rows = [row for row in sample_rows("ja") if row["gold"] in english]
    corpus = corpus_of([row["text"] for row in rows], "ja")
    best = Ranking.of(fit(corpus, task_for([ClassInfo(name) for name in english.values()], len(rows))).scores).best
    assert np.mean([list(english)[place] == row["gold"] for place, row in zip(best, rows, strict=True)]) > 0.8


def test_a_class_that_matches_nothing_stays_nearly_empty():
    classes = [*sample_classes(), ClassInfo("volcano eruptions")]
    assert (proposals(classes=classes).best == len(classes) - 1).mean() < 0.02


def test_answers_improve_the_other_proposals_and_confidence_means_what_it_says():
    answered = first_fitting(100)
    rest = np.setdiff1d(np.flatnonzero(gold() >= 0), answered)
    taught = proposals(answered=answered)
    assert accuracy(taught, among=rest) > accuracy(proposals(), among=rest) + 0.02
    assert taught.confidence[rest].mean() == pytest.approx(accuracy(taught, among=rest), abs=0.1)


def test_labels_overrule_names_that_mean_nothing():
    classes = [ClassInfo(str(place)) for place in range(len(sample_classes("ja")))]
    ranking = proposals("ja", classes, first_fitting(60, "ja"))
    assert accuracy(ranking, "ja", slice(70, None)) > 0.8


def test_rejections_teach_the_other_documents():
    before = proposals()
    wrong = np.flatnonzero(before.best != gold())
    worst = np.bincount(before.best[wrong]).argmax()
    wrong = wrong[before.best[wrong] == worst]
    after = proposals(rejected=np.array([[document, worst] for document in wrong[::2]]))
    assert (after.best[wrong[1::2]] == worst).mean() < 0.8
    assert accuracy(after) >= accuracy(before)


def test_a_document_may_have_every_class_rejected():
    rejected = np.array([[0, place] for place in range(len(sample_classes()))])
    assert accuracy(proposals(rejected=rejected)) == pytest.approx(accuracy(proposals()), abs=0.05)


def test_a_labelled_row_leaves_its_own_label_out():
    answered, labels = first_fitting(200, "ja"), gold("ja")
    flipped = answered[::10]
    labels[flipped] = (labels[flipped] + 1) % len(sample_classes("ja"))
    scores = fit(sample_corpus("ja"), task_for(sample_classes("ja"), len(labels), answered, labels)).scores
    assert accuracy(Ranking.of(scores), "ja", flipped) > 0.7
    doubts = scores.probabilities[answered].max(1) - scores.probabilities[answered, labels[answered]]
    assert np.isin(answered[np.argsort(-doubts)[: len(flipped)]], flipped).mean() > 0.7


def test_bulk_labels_count_for_less():
    moved = np.flatnonzero(gold() == 0)[:20]
    read, unread = (
        proposals(answered=moved, labels=np.ones_like(gold()), weights=np.isin(range(len(gold())), moved) * weight)
        for weight in (np.float32(1), np.float32(0.1))
    )
    assert (read.best == 1).sum() > (unread.best == 1).sum()


def test_seeds_decide_the_first_proposals():
    classes = [ClassInfo(f"group {place}") for place in range(len(sample_classes()))]
    assert accuracy(proposals(classes=classes, seeds=gold())) > 0.85


def test_other_takes_a_class_that_was_left_out_and_learns_from_answers():
    classes, truth = [OTHER, *sample_classes("ja")[1:]], np.maximum(gold("ja"), 0)
    first, taught = (proposals("ja", classes, range(count), truth).best == 0 for count in (0, 60))
    assert first[truth == 0].mean() > 0.5 > 2 * first[truth > 0].mean()
    assert (taught == (truth == 0))[60:].mean() > max(0.88, (first == (truth == 0))[60:].mean())


def test_without_other_what_fits_no_class_is_marked():
    assert proposals("ja").misfits.mean() < 0.05
    misfits = proposals("ja", sample_classes("ja")[1:]).misfits
    assert misfits[gold("ja") == 0].mean() > max(0.1, 4 * misfits[gold("ja") > 0].mean())


def test_unseen_documents_are_scored_like_the_corpus():
    texts = sample_corpus("ja").texts
    result = fit(corpus_of(texts[:200], "ja"), task_for(sample_classes("ja"), 200, first_fitting(20, "ja"), gold("ja")))
    unseen, truth = Ranking.of(result.score(corpus_of(texts[200:], "ja"))), gold("ja")[200:]
    assert (unseen.best == truth)[truth >= 0].mean() > 0.85
    assert unseen.confidence.mean() == pytest.approx(Ranking.of(result.scores).confidence.mean(), abs=0.1)


class Memo:
    def __init__(self):
        self.kept = {}
        self.put = self.kept.__setitem__

    def get(self, name):
        return dict(self.kept[name]) if name in self.kept else None


def test_relearning_reads_no_text_and_gives_the_same_scores():
    sample, memo = sample_corpus(), Memo()
    task = task_for(sample_classes(), len(sample), first_fitting(30), gold())
    cold = fit(Corpus(sample.texts, "en", sample.tokenizer, sample.embedder, memo), task)
    warm = fit(Corpus([None] * len(sample), "en", None, None, memo), task)
    assert np.array_equal(cold.scores.probabilities, warm.scores.probabilities)


@pytest.mark.parametrize("size", [1, 2, 10])
@pytest.mark.parametrize("count", [2, 150])
def test_few_documents_and_any_number_of_classes(size, count):
    corpus = corpus_of(sample_corpus().texts[:size])
    classes = [ClassInfo(word) for word in sample_corpus().terms.names[:count]]
    for listed in (classes, [*classes[1:], OTHER]):
        for answered in ([], [0], range(size)):
            result = fit(corpus, task_for(listed, size, answered, np.arange(size) % 2))
            assert np.allclose(result.scores.probabilities.sum(1), 1, atol=1e-3)
            check_scores(result.score(corpus_of(["Where is my parcel?"])), 1, count)


@pytest.mark.parametrize("size", [1, 2, 6])
def test_a_handful_of_plain_documents_is_labelled_rightly(size):
    texts = ["The striker scored twice.", "Heavy rain is expected tonight.", "She won the tennis final."]
    texts += ["A cold front brings snow.", "The coach praised his team.", "Tomorrow will be sunny and warm."]
    result = fit(corpus_of(texts[:size]), task_for([ClassInfo("sport"), ClassInfo("weather")], size))
    assert Ranking.of(result.scores).best.tolist() == [0, 1, 0, 1, 0, 1][:size]
    assert not result.scores.misfits.any()


def test_an_embedder_that_knows_no_word_of_the_documents():
    class Blank:
        def embed(self, texts):
            return np.array([[text == "a", text == "b", 0] for text in texts], np.float32).reshape(-1, 3)

    corpus = corpus_of(["?", "!", "qq"], embedder=Blank())
    for answered in ([], [1]):
        result = fit(corpus, task_for([ClassInfo("a"), ClassInfo("b")], 3, answered, np.ones(3, int)))
        assert not result.scores.probabilities.any() or Ranking.of(result.scores).confidence.max() < 0.9


def test_residuals_leave_each_decision_out_exactly():
    rng = default_rng(0)
    points, targets = unit(rng.normal(size=(30, 5))).astype(np.float32), rng.normal(size=(12, 2)).astype(np.float32)
    zeros, trust = np.zeros((30, 2), np.float32), np.ones(12, np.float32)
    whole = residuals.Residuals(points, np.arange(12), trust).correct(zeros, targets)
    without_first = residuals.Residuals(points, np.arange(1, 12), trust[1:]).correct(zeros, targets[1:])
    assert np.allclose(whole[0], without_first[0], atol=0.01)


def test_landmarks_stand_in_for_many_decisions(monkeypatch):
    exact = proposals(answered=first_fitting(400))
    monkeypatch.setattr(residuals, "MOST_LANDMARKS", 150)
    assert (proposals(answered=first_fitting(400)).best == exact.best).mean() > 0.93


def test_the_space_projects_its_own_documents_onto_their_points():
    space = sample_corpus().space
    assert np.allclose(space.project(sample_corpus()), space.points, atol=1e-3)
    assert np.allclose(space.graph.sum(1), 1, atol=1e-4)
    assert (np.diff(space.points.var(0)) < 1e-6).all()


@pytest.mark.parametrize("size", [7, 100, 1001])
def test_nearest_is_exact(size):
    rows = default_rng(0).normal(size=(size, 8)).astype(np.float32)
    products = rows @ rows.T
    assert np.allclose(np.take_along_axis(products, nearest(rows, rows, 7), 1), -np.sort(-products)[:, :7], atol=1e-4)


@pytest.mark.parametrize("copies", [0, 300])
def test_a_large_corpus_finds_nearly_all_of_its_neighbours(monkeypatch, copies):
    for name, size in {"EXACT": 100, "CELL": 20, "REACH": 200}.items():
        monkeypatch.setattr(space, name, size)
    directions = unit(sample_corpus().space.points)
    directions = np.vstack([directions, directions[[0] * copies]])  # which leave some cells empty
    near = space._neighbours(directions)
    cosines = directions @ directions.T
    cutoffs = np.sort(cosines)[:, [-near.shape[1]]]
    assert (np.take_along_axis(cosines, near, 1) > cutoffs - 1e-5).mean() > 0.9
