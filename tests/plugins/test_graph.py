from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score as agreement
from support import corpus_of, create, sample_corpus, sample_rows

from zsdc_tui.sdk import Cancelled, watch

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ENGLISH_NEWS = {
    "スポーツ": [
        "The striker scored twice in the second half to win the cup final.",
        "She broke the national record in the marathon and took the gold medal.",
        "The pitcher threw a shutout as the team won its fifth game in a row.",
        "The champion lost in straight sets in the tennis semi-final.",
        "The coach named his squad for the world championship qualifiers.",
        "A last-minute try gave the visitors victory in the rugby league match.",
        "The swimmer won the 200 metres freestyle for the third year running.",
        "A birdie on the last hole gave the golfer her first tournament win.",
    ],
    "経済": [
        "Shares fell sharply as investors worried about rising interest rates.",
        "The carmaker's quarterly profit doubled on strong exports.",
        "Consumer prices rose three per cent, led by food and fuel.",
        "The two regional banks agreed to merge next spring.",
        "The yen weakened against the dollar on the foreign exchange market.",
        "The retailer will close forty shops after years of losses.",
        "Wages grew at the fastest pace in a decade as firms competed for staff.",
        "The economy shrank for a second quarter as investment slowed.",
    ],
    "天気・災害": [
        "A typhoon is approaching the coast with violent winds and heavy rain.",
        "A strong earthquake shook the region, but no tsunami is expected.",
        "Forecasters warn of heavy snow in the mountains this weekend.",
        "The river burst its banks and residents were told to evacuate.",
        "Temperatures will pass 35 degrees again as the heat wave goes on.",
        "Torrential rain set off landslides that cut off several villages.",
        "The volcano erupted, and ash fell on nearby towns.",
        "Thunderstorms and hail are likely tomorrow afternoon.",
    ],
}


class KnowsNothing:
    def fingerprint(self):
        return "nothing"

    def embed(self, texts):
        return np.zeros((len(texts), 8), np.float32)


def cluster(corpus, count=None):
    return create("clusterer", "graph", corpus.language).cluster(corpus, count, np.random.default_rng(0))


def column(name, language="en"):
    return [row[name] for row in sample_rows(language)]


@pytest.mark.parametrize(("language", "count", "least"), [("en", 8, 0.35), ("ja", 7, 0.7), ("ja", None, 0.7)])
def test_groups_follow_the_classes(language, count, least):
    assert agreement(column("gold", language), cluster(sample_corpus(language), count)) > least


def test_the_same_input_gives_the_same_groups():
    assert np.array_equal(cluster(sample_corpus()), cluster(corpus_of(column("text"))))


@pytest.mark.parametrize(("size", "count"), [(1, 1), (2, 1), (2, 2), (10, 3), (10, 9), (10, 10), (400, 150)])
def test_there_are_exactly_as_many_groups_as_asked(size, count):
    assert set(cluster(corpus_of(column("text")[:size]), count)) == set(range(count))


@given(st.lists(st.text("ab c1!", max_size=12), min_size=1, max_size=25), st.data())
def test_any_texts_are_grouped_even_without_vectors(texts, data):
    count = data.draw(st.none() | st.integers(1, len(texts)))
    groups = cluster(corpus_of(texts, embedder=KnowsNothing()), count)
    assert len(groups) == len(texts)
    assert set(groups) == set(range(count or groups.max() + 1))


def test_wording_alone_finds_groups():
    words, rng = [["apple", "pear", "plum", "fig"], ["iron", "zinc", "lead", "tin"]], np.random.default_rng(0)
    texts = [" ".join(rng.choice(words[number % 2], 6)) for number in range(60)]
    assert agreement(np.arange(60) % 2, cluster(corpus_of(texts, embedder=KnowsNothing()), 2)) == 1


@pytest.mark.parametrize("count", [3, None])
def test_mixed_languages_are_grouped_by_subject(count):
    pairs = [(text, subject) for subject, texts in ENGLISH_NEWS.items() for text in texts]
    for subject in ENGLISH_NEWS:
        pairs += [(row["text"], subject) for row in sample_rows("ja") if row["gold"] == subject][:16]
    texts, subjects = zip(*pairs, strict=True)
    groups = cluster(corpus_of(texts, "ja"), count)
    assert agreement(subjects, groups) > 0.7
    assert agreement([text.isascii() for text in texts], groups) < 0.05


def test_a_subject_that_only_one_language_covers_stays_apart():
    news = [row["text"] for row in sample_rows("ja") if row["gold"] == "スポーツ"]
    messages = [row["text"] for row in sample_rows() if row["gold"] == "billing"]
    assert agreement([0] * len(news) + [1] * len(messages), cluster(corpus_of(news + messages, "ja"), 2)) > 0.7


def test_it_stops_when_cancelled():
    (cancel := Event()).set()
    with watch(cancel=cancel), pytest.raises(Cancelled):
        cluster(sample_corpus(), 5)
