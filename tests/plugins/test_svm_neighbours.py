import numpy as np
import pytest
from support import corpus_of, create, sample_corpus, sample_rows

from zsdc_tui.sdk import InputError, PluginError

VECTORS = "goal 1 0 0\nsport 4 3 0\nscore 3 4 0\nbank 0 0 1\nfinance 0 3 4\n"
TEXTS = ["the goal news", "goal goal news", "goal news rare", "bank loan news", "bank loan news", "bank loan"]
GROUPS = np.array([0, 0, 0, 1, 1, 1])


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDC_CACHE", str(tmp_path))
    (tmp_path / "vectors.txt").write_text(VECTORS)
    return corpus_of(TEXTS, embedder=create("embedder", "word2vec", vectors=str(tmp_path / "vectors.txt")))


def name(corpus, groups=GROUPS, **options):
    return create("labeler", "svm-neighbours", corpus.language, **options).name(
        corpus, groups, np.random.default_rng(0)
    )


def test_candidates_score_weight_times_cosine_and_name_their_keyword(corpus):
    naming = name(corpus, neighbours=3)[0]
    assert naming.keywords == ["goal"]
    assert [(found.text, found.via) for found in naming.names] == [(w, "goal") for w in ("goal", "sport", "score")]
    assert [found.score / naming.names[0].score for found in naming.names] == pytest.approx([1, 0.8, 0.6])


def test_a_keyword_outside_the_vocabulary_is_still_a_candidate(corpus):
    assert {found.text for found in name(corpus, neighbours=2)[1].names} == {"bank", "loan", "finance"}


def test_the_limits_are_options(corpus):
    assert len(name(corpus, keywords=1)[1].keywords) == 1
    assert "rare" in name(corpus, np.array([1, 1, 0, 1, 1, 1]), min_documents=1)[0].keywords
    assert name(corpus, np.array([0, 0, 0, 0, 0, 1]), max_share=1)[0].keywords[0] == "news"
    with pytest.raises(InputError, match="min_documents"):
        name(corpus, min_documents=4)


def test_a_group_needs_something_to_be_told_from(corpus):
    assert [naming.keywords for naming in name(corpus, GROUPS * -1)] == [["goal"]]
    with pytest.raises(InputError, match="two groups"):
        name(corpus, GROUPS * 0)


def test_the_embedder_must_have_a_vocabulary():
    with pytest.raises(PluginError, match="svm-neighbours cannot work with the embedder object"):
        name(corpus_of(TEXTS, embedder=object()))


@pytest.mark.parametrize(("language", "group", "keyword"), [("en", "account", "password"), ("ja", "スポーツ", "試合")])
def test_the_sentence_model_offers_words_that_the_corpus_lacks(language, group, keyword):
    corpus = sample_corpus(language)
    naming = name(corpus, np.array([0 if row["gold"] == group else 1 for row in sample_rows(language)]))[0]
    assert keyword in naming.keywords
    assert {found.text for found in naming.names} - {word.lower() for text in corpus.tokens for word in text.words}
