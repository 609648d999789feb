import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from support import create, default_embedder, sample_rows

from zsdc_plugins.embedders import hub
from zsdc_plugins.embedders.lexicon import general_words
from zsdc_plugins.embedders.minilm import runtime
from zsdc_plugins.embedders.sentence_model import ENGLISH
from zsdc_tui.sdk import Cancelled, ModelError, watch
from zsdc_tui.sdk.numerics import unit


def texts_of(language="en", count=40):
    return [row["text"] for row in sample_rows(language)[:count]]


def cosines(ours, theirs):
    return (ours * theirs).sum(1)


def tiny_model(folder, family="bert", pooling="mean", **options):
    """A small model with random weights, as sentence-transformers saves it."""
    import torch
    from sentence_transformers import SentenceTransformer, models
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 4, "num_hidden_layers": 2, "initializer_range": 0.1}
    config = AutoConfig.for_model(family, vocab_size=30522, intermediate_size=128, hidden_dim=128, **sizes)
    model = AutoModel.from_config(config)
    if family == "mpnet":
        torch.nn.init.normal_(model.encoder.relative_attention_bias.weight, std=2)
    model.save_pretrained(folder)
    hub.fetch(ENGLISH, "tokenizer_config.json", "minilm.model")
    AutoTokenizer.from_pretrained(hub.fetch(ENGLISH, "tokenizer.json", "minilm.model").parent).save_pretrained(folder)
    modules = [models.Transformer(str(folder), max_seq_length=128), models.Pooling(64, pooling_mode=pooling)]
    (reference := SentenceTransformer(modules=modules, device="cpu", **options)).save(
        str(folder), create_model_card=False
    )
    return reference


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ZSDC_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_it_agrees_with_sentence_transformers(language):
    texts = [*texts_of(language), "billing", "スポーツ news", " ".join(texts_of(language))]
    agreement = cosines(
        default_embedder(language).embed(texts), create("embedder", "sentence-transformers", language).embed(texts)
    )
    assert agreement.mean() >= 0.995
    assert agreement.min() >= 0.98


def test_it_agrees_with_the_arithmetic_for_processors_that_overflow():
    signed = default_embedder()._encoder()
    unsigned = runtime._open_session(default_embedder()._folder() / "encoder.onnx", unsigned=True)
    tokens = {"tokens": signed.table.inputs(signed.table.read(texts_of(count=1), 128))}
    assert cosines(*(unit(session.run(None, tokens)[0]) for session in (signed._session, unsigned))) > 0.999


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(
    ("family", "pooling", "options"),
    [
        ("bert", "cls", {}),
        ("bert", "mean", {"prompts": {"query": "query about a topic: "}, "default_prompt_name": "query"}),
        ("distilbert", "max", {}),
        ("mpnet", "mean", {}),
        ("roberta", "mean", {}),
    ],
)
def test_other_models_keep_their_architecture_and_pooling(tmp_path, family, pooling, options):
    texts = [*texts_of(count=12), " ".join(texts_of())]
    theirs = tiny_model(tmp_path / "model", family, pooling, **options).encode(texts, normalize_embeddings=True)
    ours = create("embedder", "minilm", model=str(tmp_path / "model")).embed(texts)
    # Random weights give every text much the same vector, so compare how they differ.
    assert cosines(unit(ours - ours.mean(0)), unit(theirs - theirs.mean(0))).mean() > 0.98
    assert cosines(ours, theirs).min() > 0.998


@pytest.mark.usefixtures("own_cache")
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", {"model_type": "t5"}, "architecture is t5.*sentence-transformers"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "Dense module"),
        ("1_Pooling/config.json", {"pooling_mode_lasttoken": True}, "pooling is lasttoken"),
        ("config.json", [], "cannot be read"),
        ("model.safetensors", "cut short", "damaged"),
        ("tokenizer.json", {"model": {"vocab": {}}}, "damaged"),
        ("model.safetensors", None, "no model.safetensors"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_with_the_cause(tmp_path, name, content, cause):
    tiny_model(folder := tmp_path / "model")
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_text(json.dumps(content))
    with pytest.raises(ModelError, match=cause):
        create("embedder", "minilm", model=str(folder)).embed(["text"])
    assert not list(tmp_path.glob("cache/minilm/*"))


@pytest.mark.usefixtures("own_cache")
def test_the_fingerprint_follows_contents_and_settings_but_not_the_path(tmp_path):
    def fingerprint(name, **options):
        return create("embedder", "minilm", model=str(tmp_path / name), **options).fingerprint()

    tiny_model(tmp_path / "a")
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    assert fingerprint("a") == fingerprint("b") != fingerprint("a", tokens=64)
    weights = tmp_path / "b/model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"1234")
    assert fingerprint("a") != fingerprint("b")


def test_the_fingerprint_loads_no_model_library():
    code = (
        "import sys; from zsdc_plugins.embedders.minilm import MiniLM; from zsdc_tui.sdk import Context;"
        "print(MiniLM(Context()).fingerprint(), *{'onnx', 'onnxruntime', 'tokenizers', 'torch'} & set(sys.modules))"
    )
    expected = default_embedder().fingerprint()
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [expected]


def test_a_vector_is_the_same_whatever_its_batch_or_thread():
    texts = texts_of(count=120)
    with ThreadPoolExecutor(4) as pool:
        alone = np.vstack(list(pool.map(default_embedder().embed, ([text] for text in texts))))
    np.testing.assert_allclose(default_embedder().embed(texts), alone, atol=1e-6)


def test_a_text_with_nothing_known_gets_zeros():
    vectors = default_embedder().embed(["", " \n", "🙂", "\ud83d", "refund \ud83d\0"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [0, 0, 0, 0, 1], atol=1e-5)
    assert default_embedder().embed([]).shape == (0, 384)


def test_only_the_first_tokens_are_read_however_they_are_spaced():
    words = " ".join(texts_of()).split()
    vectors = default_embedder().embed([" ".join(words), (" " * 40).join(words), " ".join(words) + " x" * 5_000_000])
    assert (vectors == vectors[0]).all()
    assert cosines(create("embedder", "minilm", tokens=5000).embed([" ".join(words)]), vectors[:1]) < 0.99


@pytest.mark.parametrize("name", ["minilm", "sentence-transformers"])
class TestAbilities:
    def test_a_saved_model_needs_nothing_else(self, name, tmp_path, monkeypatch):
        original = create("embedder", name, tokens=16)
        original.save(tmp_path / "saved")
        expected = original.embed(texts_of(count=8))
        monkeypatch.setenv("ZSDC_CACHE", str(tmp_path / "empty"))
        copy = create("embedder", name, model=str(tmp_path / "gone"))
        copy.load(tmp_path / "saved")
        assert copy.fingerprint() == original.fingerprint()
        np.testing.assert_allclose(copy.embed(texts_of(count=8)), expected, atol=1e-6)
        with pytest.raises(ModelError, match="no saved"):
            copy.load(tmp_path)

    def test_it_can_be_sent_to_a_worker_after_use(self, name):
        embedder = create("embedder", name)
        expected = embedder.embed(["a late parcel"])
        assert len(sent := pickle.dumps(embedder)) < 1000
        assert (pickle.loads(sent).embed(["a late parcel"]) == expected).all()

    def test_word_vectors_carry_meaning(self, name):
        dog, puppy, invoice, unknown = unit(create("embedder", name).word_vectors(["dog", "puppies", "invoice", "🙂"]))
        assert dog @ puppy > dog @ invoice + 0.2
        assert not unknown.any()

    def test_it_can_be_cancelled(self, name):
        (cancel := Event()).set()
        with watch(cancel=cancel), pytest.raises(Cancelled):
            create("embedder", name).embed(texts_of())


def test_sentence_transformers_runs_no_code_from_a_model(tmp_path):
    (tmp_path / "modules.json").write_text(json.dumps([{"type": "custom.Module"}]))
    with pytest.raises(ModelError, match="code of its own"):
        create("embedder", "sentence-transformers", model=str(tmp_path)).embed(["text"])


def test_nearest_words_come_from_the_language_at_large():
    words, vectors = general_words(default_embedder(), "en")
    assert len(words) == len(vectors) > 15_000
    assert "the" not in words
    near, none = default_embedder().nearest_words(["Football", ""], 5)
    assert "soccer" in dict(near)
    assert "football" not in dict(near)
    assert [cosine for _, cosine in near] == sorted(dict(near).values(), reverse=True)
    assert (len(near), none) == (5, [])
