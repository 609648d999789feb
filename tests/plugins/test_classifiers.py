import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import torch
from support import ROOT, corpus_of, create, sample_corpus, sample_rows
from torch.nn.functional import conv1d

from zsdc_plugins.classifiers.textcnn.network import FEATURES, FILTERS, SPAN, WIDTHS, Documents, Network
from zsdc_plugins.word_index import WordIndex
from zsdc_tui.sdk import Examples, PluginError, watch

both = pytest.mark.parametrize("name", ["linear-svm", "textcnn"])
GOLD = np.unique([row["gold"] for row in sample_rows()], return_inverse=True)[1]
TAUGHT = 350


def fit(name, texts, labels, weights=None, embedder=None, **options):
    model = create("classifier", name, **options)
    examples = Examples(max(labels) + 1, np.array(labels), np.array(weights or [1.0] * len(labels)))
    model.fit(corpus_of(texts, embedder=embedder), examples, np.random.default_rng(0))
    return model


def fit_sample(name):
    return fit(name, sample_corpus().texts[:TAUGHT], GOLD[:TAUGHT])


fitted = cache(fit_sample)


@both
def test_new_text_gets_right_labels_with_fitting_confidence(name):
    probabilities = fitted(name).predict(corpus_of(sample_corpus().texts[TAUGHT:]))
    accuracy = (probabilities.argmax(1) == GOLD[TAUGHT:]).mean()
    assert accuracy > 0.6
    assert probabilities.max(1).mean() == pytest.approx(accuracy, abs=0.2)


@both
def test_one_seed_saves_the_same_bytes_which_predict_the_same(name, tmp_path):
    for folder, model in ((tmp_path / "a", fitted(name)), (tmp_path / "b", fit_sample(name))):
        folder.mkdir()
        model.save(folder)
    assert len({file.read_bytes() for file in tmp_path.glob("*/*")}) == 1
    loaded, new = create("classifier", name), corpus_of(["Where is my parcel?", "", "!!!", "refund " * 5000])
    loaded.load(tmp_path / "a")
    assert np.array_equal(loaded.predict(new), fitted(name).predict(new))
    assert loaded.predict(new).sum(1) == pytest.approx(1, abs=1e-5)


@both
def test_one_example_of_each_class_is_enough(name):
    model = fit(name, ["football match", "bank loan"], [0, 1])
    assert list(model.predict(corpus_of(["soccer game", "mortgage loans"])).argmax(1)) == [0, 1]


@both
@pytest.mark.parametrize("decided", [0, 1])
def test_a_decision_outweighs_pseudo_labels(name, decided):
    texts = ["football match"] * 9 + ["bank loan"] * 9 + ["stadium tickets"] * 3
    labels = [0] * 9 + [1] * 9 + [1 - decided] * 2 + [decided]
    model = fit(name, texts, labels, [1] * 20 + [5])
    assert model.predict(corpus_of(["stadium tickets"])).argmax() == decided


def test_the_svm_predicts_without_scikit_learn(tmp_path):
    fitted("linear-svm").save(tmp_path)
    script = (
        "import pathlib, sys, support; model = support.create('classifier', 'linear-svm');"
        "model.load(pathlib.Path(sys.argv[1])); model.predict(support.corpus_of(['late'])); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT / "tests", capture_output=True, check=True)
    assert b"sklearn" not in done.stdout


def test_the_textcnn_stops_early_on_labels_that_teach_nothing():
    seen, labels = [], np.random.default_rng(0).integers(2, size=200)
    with watch(seen.append):
        fit("textcnn", sample_corpus().texts[:200], labels, epochs=30)
    assert 1 < sum(step.finished for step in seen) < 10


def test_the_textcnn_needs_word_vectors():
    class WholeTexts:
        pass

    with pytest.raises(PluginError, match="textcnn cannot work with the embedder WholeTexts"):
        fit("textcnn", ["a", "b"], [0, 1], embedder=WholeTexts())


def test_the_network_and_its_gradients_are_those_of_plain_convolutions():
    rng, index = np.random.default_rng(0), WordIndex.of(["abcabdefgh", "c", "", "hgfe"])
    documents = Documents.of(index, rng.normal(size=(len(index.words), 7)), torch.device("cpu"))
    network = Network(7, 3)
    for parameter in network.parameters():
        parameter.data.copy_(torch.from_numpy(rng.normal(size=parameter.shape) / FEATURES**0.5))

    def plain(words):
        blank = [len(index.words)] * (SPAN - 1)
        line = documents.table[[*blank, *words, *blank]].T
        maps = [conv1d(line, slices.permute(1, 2, 0)) for slices in network.filters.split(WIDTHS)]
        assert [len(values) for values in maps] == [FILTERS] * len(WIDTHS)
        pooled = torch.cat([values[:, : len(words) + len(blank)].amax(1) for values in maps])
        return (pooled + network.filter_bias).relu() @ network.dense + network.dense_bias

    results = []
    for logits in (network(documents.batch(np.arange(4))), torch.stack([plain(w.tolist()) for w in documents.words])):
        results.append([logits, *torch.autograd.grad(logits.square().sum(), list(network.parameters()))])
    torch.testing.assert_close(*results)
