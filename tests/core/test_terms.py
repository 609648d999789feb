"""The TF-IDF matrix is what scikit-learn makes of the same terms."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from support import sample_corpus

from zsdc_tui.sdk import Corpus, terms


def spelled_out(text, pairs):
    return [term.lower() for term in [*text.content(), *map(" ".join, pairwise(text.words if pairs else []))]]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_known_and_new_texts_are_weighed_as_scikit_learn_weighs_them(language):
    sample = sample_corpus()
    corpus = Corpus(["", *sample.texts[:300], "the"], language, sample.tokenizer, sample.embedder)
    new = sample.tokenizer.tokenize([*sample.texts[300:], "", "zzyzx"])
    reference = TfidfVectorizer(analyzer=lambda text: spelled_out(text, language != "ja"), min_df=2, sublinear_tf=True)
    expected = reference.fit_transform(corpus.tokens).toarray()

    assert sorted(corpus.terms.names) == reference.get_feature_names_out().tolist()
    order = [reference.vocabulary_[name] for name in corpus.terms.names]
    assert np.allclose(corpus.terms.matrix.toarray(), expected[:, order], atol=1e-6)
    assert np.allclose(corpus.terms.transform(new).toarray(), reference.transform(new).toarray()[:, order], atol=1e-6)
    assert corpus.terms.transform([]).shape == (0, len(order))


def test_beyond_the_limit_the_most_widespread_terms_stay(monkeypatch):
    monkeypatch.setattr(terms, "MOST_TERMS", 2)
    sample = sample_corpus()
    texts = ["pear, a fig", "pear or plum", "fig and plum", "plum, the fig"]
    assert Corpus(texts, "en", sample.tokenizer, sample.embedder).terms.names == ["fig", "plum"]
