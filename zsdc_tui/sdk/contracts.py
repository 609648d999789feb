"""Contract tests for each kind of plugin. In your own test suite:

@pytest.mark.parametrize("plugin", zsdc_plugins(), ids=lambda plugin: plugin.name)
def test_contract(plugin):
    check_plugin(plugin)
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

import numpy as np
from numpy.random import default_rng

from zsdc_tui.sdk import checks
from zsdc_tui.sdk.checks import require
from zsdc_tui.sdk.corpus import Corpus
from zsdc_tui.sdk.numerics import unit
from zsdc_tui.sdk.protocols import PROTOCOLS, Context, Fittable, Saveable, WordVectors
from zsdc_tui.sdk.specs import OptionValue, Plugin
from zsdc_tui.sdk.tables import Dataset, Source, Table
from zsdc_tui.sdk.values import ClassInfo, Examples, Fit, Floats, Pool, Ranking, Scores, Task, Tokens

_TOPICS = {
    "food": "bread cheese soup dinner salad recipe",
    "sport": "football match goal coach tennis team",
    "weather": "rain storm snow wind forecast cloud",
}
_TEXTS = [
    f"The {first} and the {second} are {topic}."
    for topic, words in _TOPICS.items()
    for first in words.split()
    for second in words.split()[:3]
]
_LABELS = np.repeat(np.arange(len(_TOPICS)), len(_TEXTS) // len(_TOPICS))
_CLASSES = [ClassInfo(topic) for topic in _TOPICS]
_ODD_TEXTS = ["?!", "[/bold] \x1b[31m", "返金をお願いします。", "word " * 3000]
Make = Callable[[], Any]


def check_plugin(plugin: Plugin, sample: Path | None = None, **options: OptionValue) -> None:
    """Raises AssertionError unless the plugin keeps its kind's contract. A reader needs a `sample` of its format."""

    def make() -> Any:
        return plugin.create(Context(tokenizer=_Words()), **options)

    require(isinstance(make(), PROTOCOLS[plugin.kind]), f"a {PROTOCOLS[plugin.kind].__name__} from its factory")
    for option in plugin.options:
        require(option.parse(option.default) == option.default, f"a valid default for {option.name}")
    with TemporaryDirectory() as scratch:
        if plugin.kind == "reader":
            if sample is None:
                raise ValueError("A reader is checked on a sample file.")
            _reader(make, sample)
        else:
            _CONTRACTS[plugin.kind](make, Path(scratch))


def _reader(make: Make, sample: Path) -> None:
    table = make().read(Source(sample, sample.name))
    require(isinstance(table, Table), "a Table")
    rows = list(table.rows)
    require(rows and all(type(line) is int and isinstance(values, dict) for line, values in rows), "(line, dict) rows")
    require(json.loads(json.dumps(rows)) == [list(row) for row in rows], "only values that JSON can hold")
    require(all(any(column in values for _, values in rows) for column in table.text_columns), "real text columns")


def _tokenizer(make: Make, _: Path) -> None:
    texts = [*_TEXTS, *_ODD_TEXTS, ""]
    tokens = checks.check_tokens(make().tokenize(texts), len(texts))
    require(tokens[0].words and not tokens[-1].words, "words for a text, and none for an empty one")
    require({tag for text in tokens for tag in text.tags} <= {"noun", "content", "function"}, "known tags")
    require(make().tokenize([]) == [], "nothing for no texts")


def _embedder(make: Make, scratch: Path) -> None:
    embedder, texts = make(), [*_TEXTS, *_ODD_TEXTS]
    if isinstance(embedder, Fittable) and embedder.needs_fit():
        embedder.fit(_TEXTS)
    plugin: Any = embedder
    vectors = checks.check_vectors(plugin.embed(texts), len(texts))
    require(np.array_equal(vectors, plugin.embed(texts)), "the same vectors for the same texts")
    require(plugin.embed(texts[:1])[0] @ vectors[0] > 0.98, "nearly the same vector for a text in another batch")
    require(isinstance(plugin.fingerprint(), str) and plugin.fingerprint(), "a string as its fingerprint")
    if isinstance(embedder, WordVectors):
        require(len(embedder.word_vectors(["bread", "qzqzq"])) == 2, "a row for each word")
    if isinstance(embedder, Saveable):
        embedder.save(scratch)
        (loaded := make()).load(scratch)
        require(np.allclose(vectors, loaded.embed(texts), atol=1e-3), "the same vectors once saved and loaded")
        require(loaded.fingerprint() == plugin.fingerprint(), "the same fingerprint once saved and loaded")


def _selector(make: Make, _: Path) -> None:
    names_only = Task.from_names(_CLASSES, len(_TEXTS))
    labels = np.where(np.arange(len(_TEXTS)) % 9 == 0, _LABELS, -1)
    decided = replace(names_only, labels=labels, weights=(labels >= 0).astype(np.float32), rejected=np.array([[1, 2]]))
    for task in (names_only, decided):
        fit, again = (make().fit(_corpus(), task, default_rng(0)) for _ in range(2))
        require(isinstance(fit, Fit), "a Fit")
        scores = checks.check_scores(fit.scores, len(_TEXTS), len(_CLASSES))
        require(np.allclose(scores.probabilities, again.scores.probabilities), "the same scores for the same seed")
        checks.check_scores(fit.score(_corpus(_ODD_TEXTS)), len(_ODD_TEXTS), len(_CLASSES))
        ranking = Ranking.of(scores)
        checks.check_mask(make().select(ranking[ranking.best >= 0]), int((ranking.best >= 0).sum()))


def _sampler(make: Make, _: Path) -> None:
    ranking = Ranking.of(Scores(default_rng(0).dirichlet(np.ones(len(_CLASSES)), len(_TEXTS))))
    pool = Pool(Task.from_names(_CLASSES, len(_TEXTS)), ranking, np.arange(0, len(_TEXTS), 2))
    for count in (1, 5, len(_TEXTS)):
        picks, again = (make().sample(_corpus(), pool, count, default_rng(0)) for _ in range(2))
        require(checks.check_picks(picks, pool.candidates, count) == again, "the same picks for the same seed")


def _classifier(make: Make, scratch: Path) -> None:
    for labels in (_LABELS, np.minimum(_LABELS, 1)):
        count, classifier, texts = int(labels.max()) + 1, make(), [*_TEXTS, *_ODD_TEXTS]
        classifier.fit(_corpus(), Examples(count, labels, np.ones(len(labels), np.float32)), default_rng(0))
        predicted = checks.check_probabilities(classifier.predict(_corpus(texts)), len(texts), count)
        (folder := scratch / str(count)).mkdir()
        classifier.save(folder)
        (loaded := make()).load(folder)
        require(np.allclose(predicted, loaded.predict(_corpus(texts)), atol=1e-2), "the same once saved and loaded")
        pickles = [path for path in folder.rglob("*") if path.is_file() and path.read_bytes()[:2] in _PICKLE_STARTS]
        require(not pickles, "a folder without pickle")


def _clusterer(make: Make, _: Path) -> None:
    for count in (None, 1, 3):
        groups, again = (make().cluster(_corpus(), count, default_rng(0)) for _ in range(2))
        require(np.array_equal(checks.check_groups(groups, len(_TEXTS)), again), "the same groups for the same seed")
        require(count in (None, len(np.unique(groups))), f"{count} groups when asked for that many")


def _labeler(make: Make, _: Path) -> None:
    for groups in (_LABELS, _LABELS - 1):
        namings = checks.check_namings(make().name(_corpus(), groups, default_rng(0)), int(groups.max()) + 1)
        require(all(naming.names for naming in namings), "a name for every group")


def _exporter(make: Make, scratch: Path) -> None:
    rows = [{"text": text, "label": "food", "confidence": 0.5, "label_source": "selected"} for text in _TEXTS[:3]]
    rows.append({"id": 7, "text": "返金 =1+1", "label": None, "confidence": None, "label_source": None})
    dataset = Dataset(lambda: map(dict, rows), len(rows), lambda row: str(row["text"]), classes=list(_TOPICS))
    notes = make().write(dataset, scratch / "out")
    require((scratch / "out").exists(), "only after writing at the path that it was given")
    require(not isinstance(notes, str) and all(isinstance(note, str) for note in notes), "a list of notes")


_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_CONTRACTS: dict[str, Callable[[Make, Path], None]] = {
    "tokenizer": _tokenizer,
    "embedder": _embedder,
    "selector": _selector,
    "sampler": _sampler,
    "classifier": _classifier,
    "clusterer": _clusterer,
    "labeler": _labeler,
    "exporter": _exporter,
}


def _corpus(texts: Sequence[str] = _TEXTS) -> Corpus:
    return Corpus(texts, "en", _Words(), _RandomWords())


class _Words:
    """Stands in for a tokenizer, so that a plugin's tests need no model."""

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        found = (re.findall(r"\w+", text) for text in texts)
        return [Tokens(words, ["noun" if len(word) > 3 else "function" for word in words]) for words in found]


class _RandomWords:
    """Stands in for an embedder with every ability: each word has a random vector of its own."""

    def fingerprint(self) -> str:
        return "contract-tests"

    def embed(self, texts: Sequence[str]) -> Floats:
        return unit(np.stack([self.word_vectors(tokens.content()).sum(0) for tokens in _Words().tokenize(texts)]))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        rows = [default_rng(crc32(word.lower().encode())).normal(size=32) for word in words]
        return np.array(rows, np.float32).reshape(-1, 32)

    def nearest_words(self, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        return [[(word, 1.0), (f"{word}ish", 0.5)][:count] for word in words]
