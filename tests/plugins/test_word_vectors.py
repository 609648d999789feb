import gzip
import pickle
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import ft_ngram_hashes, save_facebook_model
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st
from support import create, sample_rows

from zsdc_plugins.embedders.word_vectors import table
from zsdc_tui.registry import registry
from zsdc_tui.sdk import InputError, ModelError, PluginError, StorageError, watch

WORDS = ["cat", "dog", "Apple", "apple", "Paris", "café", "科学", "技術", "the"]
VECTORS = np.random.default_rng(0).normal(size=(len(WORDS), 6)).astype(np.float32)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDC_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def file(tmp_path, own_cache):
    return write(tmp_path / "vectors.bin", binary=True)


@pytest.fixture(scope="module")
def facebook(tmp_path_factory):
    """A real fastText model, and its .bin file."""
    model = FastText([WORDS] * 5, vector_size=6, bucket=50, min_count=1, min_n=2, max_n=4, workers=1)
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    save_facebook_model(model, str(path))
    return model.wv, path


def write(path, vectors=VECTORS, **options):
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors(WORDS, vectors)
    keyed.save_word2vec_format(str(path), **options)
    return path


def embedder_of(path, name="word2vec", language="en"):
    return create("embedder", name, language, vectors=str(path))


def fit(name):
    embedder = create("embedder", name)
    embedder.fit([row["text"] for row in sample_rows()[:200]])
    return embedder


fitted = cache(fit)


@pytest.mark.parametrize("zipped", ["", ".gz"])
@pytest.mark.parametrize(
    ("name", "options"),
    [("w.bin", {"binary": True}), ("w.vec", {}), ("glove.txt", {"write_header": False}), ("text.bin", {})],
)
def test_each_format_gives_the_same_vectors(tmp_path, own_cache, name, options, zipped):
    assert np.array_equal(embedder_of(write(tmp_path / (name + zipped), **options)).word_vectors(WORDS), VECTORS)


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf2 2\r\ncat 1 2 \r\ndog 3 4 \r\n",
        b"\xef\xbb\xbfcat 1 2\ndog 3 4\n\n",
        b"cat 1 2\ncat 9 9\ndog 3 4",
        b"3 2\ncat 1 2\n\xe3\x81 0 1\ndog 3 4\n",
    ],
)
def test_text_files_as_other_tools_save_them(tmp_path, own_cache, saved):
    (tmp_path / "v.txt").write_bytes(saved)
    assert embedder_of(tmp_path / "v.txt").word_vectors(["cat", "dog"]).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize("zipped", [False, True])
def test_fasttext_gives_unseen_words_the_vectors_that_gensim_does(tmp_path, own_cache, facebook, zipped):
    model, path = facebook
    if zipped:
        (tmp_path / "model.bin.gz").write_bytes(gzip.compress(path.read_bytes()))
        path = tmp_path / "model.bin.gz"
    words = [*WORDS, "cats", "科学者"]
    assert np.allclose(embedder_of(path, "fasttext").word_vectors(words), model[words], atol=1e-6)
    assert list(embedder_of(path, "word2vec").word_vectors(["cat", "cats"]).any(1)) == [True, False]


@given(st.text(max_size=12), st.integers(1, 3), st.integers(3, 6))
def test_subwords_hash_as_in_gensim(word, shortest, longest):
    ours = table.subword_buckets(word, range(shortest, longest + 1), 1000)
    assert sorted(ours) == sorted(ft_ngram_hashes(word, shortest, longest, 1000))


@pytest.mark.parametrize(
    "saved",
    [
        b"",
        b"\n\n",
        b"0 300\n",
        b"one\ntwo\n",
        b"Dear reader, these are not vectors.\n",
        b"3 2\ncat 1 2\n",
        b"cat 1 2\ndog 1 2 3\n",
        b"cat 1 nan\n",
        b"2 2\ncat \x00\x00\x80\x3f",
        b"99999999999999 300\ncat 1\n",
        b"PK\x03\x04\x00\x00",
        b"\xba\x16\x4f\x2f\x0c\x00",
        pickle.dumps(VECTORS, 4),
        gzip.compress(b"cat 1 2\n" * 99, mtime=0)[:-12],
    ],
)
def test_a_damaged_file_is_named_and_leaves_nothing(tmp_path, own_cache, saved):
    (tmp_path / "bad.bin").write_bytes(saved)
    with pytest.raises(ModelError, match=r"bad\.bin"):
        embedder_of(tmp_path / "bad.bin").embed(["cat"])
    assert not list(tmp_path.glob("cache/*/*"))


def test_a_missing_file_names_the_option(tmp_path):
    with pytest.raises(ModelError, match=r"absent\.bin.*word2vec\.vectors"):
        embedder_of(tmp_path / "absent.bin").fingerprint()


def test_a_file_from_the_hub(tmp_path, own_cache, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repository = tmp_path / "models--acme--vectors"
    (repository / "snapshots/abc/en").mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text("abc")
    write(repository / "snapshots/abc/en/w.vec.gz")
    assert np.array_equal(embedder_of("hf://acme/vectors/en/w.vec.gz").word_vectors(WORDS), VECTORS)


def test_a_text_is_the_mean_of_its_known_words_without_stop_words(file):
    mean, the = VECTORS[0] * 2 + VECTORS[1], VECTORS[8]
    vectors = embedder_of(file).embed(["The cat, the dog and the CAT zzz", "the", "zzz \ud83d", ""])
    assert np.allclose(vectors, [mean / np.linalg.norm(mean), the / np.linalg.norm(the), [0] * 6, [0] * 6])


def test_a_word_is_found_as_written_before_any_other_case(file):
    assert np.array_equal(embedder_of(file).word_vectors(["Apple", "APPLE", "paris"]), VECTORS[2:5])


def test_a_possessive_is_its_noun(file):
    assert np.array_equal(embedder_of(file).word_vectors(["Cat's", "dog’s"]), VECTORS[:2])


def test_a_japanese_compound_is_the_mean_of_its_halves(file):
    vectors = embedder_of(file, language="ja").word_vectors(["科学技術", "科学雑誌", "catdog"])
    assert np.allclose(vectors, [VECTORS[6:8].mean(0), [0] * 6, [0] * 6])


def test_nearest_words_are_those_of_gensim(file, monkeypatch):
    monkeypatch.setattr(table, "ROWS_A_SCAN", 3)
    found, unknown = embedder_of(file).nearest_words(["cat", "zzz"], 5)
    expected = {"cat": 1, **dict(KeyedVectors.load_word2vec_format(file, binary=True).most_similar("cat", topn=4))}
    assert [word for word, _ in found] == list(expected)
    assert dict(found) == pytest.approx(expected, abs=1e-6)
    assert unknown == []


def test_a_file_is_converted_once_and_again_when_it_changes(file):
    def conversions():
        seen = []
        with watch(seen.append):
            embedder_of(file).embed(["cat"])
        return sum(step.finished for step in seen)

    before = embedder_of(file).fingerprint()
    assert [conversions(), conversions()] == [1, 0]
    write(file, VECTORS[:, :4], binary=True)
    assert embedder_of(file).fingerprint() != before
    assert conversions() == 1


def test_a_later_start_does_not_import_gensim(own_cache, facebook):
    embedder = embedder_of(facebook[1], "fasttext")
    embedder.embed(["cat"])
    script = "import pickle, sys; assert pickle.load(sys.stdin.buffer).embed(['cats']).any(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(embedder), capture_output=True, check=True)
    assert b"gensim" not in done.stdout


def test_saved_vectors_outlive_their_file(file, tmp_path):
    original, loaded, folder = embedder_of(file), embedder_of(file), tmp_path / "saved"
    folder.mkdir()
    original.save(folder)
    fingerprint = original.fingerprint()
    file.unlink()
    loaded.load(folder)
    assert loaded.fingerprint() == fingerprint
    assert np.array_equal(pickle.loads(pickle.dumps(loaded)).word_vectors(WORDS), VECTORS)
    (folder / "hashes.npy").write_bytes(b"")
    loaded.load(folder)
    with pytest.raises(StorageError, match="damaged"):
        loaded.embed(["cat"])


@pytest.mark.parametrize("name", ["word2vec", "fasttext"])
def test_training_repeats_and_is_saved(name, tmp_path):
    again, loaded = fit(name), create("embedder", name)
    assert loaded.needs_fit()
    again.save(tmp_path)
    loaded.load(tmp_path)
    assert not loaded.needs_fit()
    assert loaded.fingerprint() == fitted(name).fingerprint()
    for copy in (loaded, pickle.loads(pickle.dumps(again))):
        assert np.array_equal(copy.embed(["late parcell"]), fitted(name).embed(["late parcell"]))


def test_trained_vectors_know_words_beyond_the_corpus():
    assert "soccer" in dict(fitted("word2vec").nearest_words(["football"], 10)[0])


def test_trained_subwords_place_a_misspelling():
    assert not fitted("word2vec").embed(["passwordd"]).any()
    assert "password" in dict(fitted("fasttext").nearest_words(["passwordd"], 3)[0])


def test_training_needs_words_and_embedding_needs_training():
    with pytest.raises(InputError, match="no words"):
        create("embedder", "word2vec").fit(["!!!"])
    with pytest.raises(PluginError, match="no vectors yet"):
        create("embedder", "word2vec").embed(["cat"])


def test_without_gensim_they_stay_listed_with_the_reason(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert "needs gensim: install zsdc on Python 3.13" in registry().missing(registry().find("embedder", "fasttext"))
