"""The nine kinds of plugin, and the optional abilities of embedders."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from numpy.random import Generator

from zsdc_tui.sdk.tables import Dataset, Source, Table
from zsdc_tui.sdk.values import Bools, Examples, Fit, Floats, Ints, Naming, Pick, Pool, Ranking, Task, Tokens

if TYPE_CHECKING:
    from zsdc_tui.sdk.corpus import Corpus


@dataclass(frozen=True)
class Context:
    """What every factory is told first. A factory should be quick, and load its models on first use."""

    language: str = "en"  # the corpus's main language, as an ISO 639-1 code
    multilingual: bool = False  # whether any part of the documents or class names is not English
    seed: int = 0
    tokenizer: Tokenizer | None = None  # None for readers and tokenizers


@runtime_checkable
class Reader(Protocol):
    def read(self, source: Source) -> Table:
        """The file's rows. Raises `InputError`, naming the file, the line and the cause, if it is damaged."""


@runtime_checkable
class Tokenizer(Protocol):
    def tokenize(self, texts: Sequence[str]) -> list[Tokens]: ...


@runtime_checkable
class Embedder(Protocol):
    def fingerprint(self) -> str:
        """Changes whenever the vectors would. Stored vectors are kept under it, so it should load no model."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each text, or of zeros for a text in which nothing is known."""


@runtime_checkable
class Saveable(Protocol):
    """An embedder that can be kept in a folder, without pickle, and then needs nothing outside it."""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...


@runtime_checkable
class Fittable(Saveable, Protocol):
    """An embedder that learns from the corpus. zsdc fits it once for a project, and loads it after that."""

    def needs_fit(self) -> bool: ...

    def fit(self, texts: Sequence[str]) -> None: ...


@runtime_checkable
class WordVectors(Protocol):
    """An embedder that has vectors for single words, to start a model from."""

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A row for each word, of zeros if it is unknown. Cheap enough to ask for a whole corpus's words."""


@runtime_checkable
class Vocabulary(Protocol):
    """An embedder that knows words beyond the corpus."""

    def nearest_words(self, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        """For each word, its `count` nearest in the whole vocabulary with their cosines; none if it is unknown."""


@runtime_checkable
class Selector(Protocol):
    def fit(self, corpus: Corpus, task: Task, rng: Generator) -> Fit: ...

    def select(self, ranking: Ranking) -> Bools:
        """Which of these undecided proposals are sure enough to train on.

        If the plugin has an option `threshold`, the app draws it on the histogram of `ranking.margins`.
        """


@runtime_checkable
class Sampler(Protocol):
    def sample(self, corpus: Corpus, pool: Pool, count: int, rng: Generator) -> list[Pick]:
        """`count` different candidates, or all of them if there are fewer, in the order to ask."""


@runtime_checkable
class Classifier(Protocol):
    def fit(self, corpus: Corpus, examples: Examples, rng: Generator) -> None:
        """Every class has at least one example."""

    def predict(self, corpus: Corpus) -> Floats:
        """Documents × classes probabilities."""

    def save(self, folder: Path) -> None:
        """Writes the fitted model into an empty folder, without pickle."""

    def load(self, folder: Path) -> None: ...


@runtime_checkable
class Clusterer(Protocol):
    def cluster(self, corpus: Corpus, count: int | None, rng: Generator) -> Ints:
        """A group from 0 up for every document: `count` groups, or as many as a person would want to read."""


@runtime_checkable
class Labeler(Protocol):
    def name(self, corpus: Corpus, groups: Ints, rng: Generator) -> list[Naming]:
        """A naming for each group from 0 to the highest. Documents in group -1 serve only as contrast."""


@runtime_checkable
class Exporter(Protocol):
    def write(self, dataset: Dataset, path: Path) -> Sequence[str]:
        """Writes a file at `path`, or a folder if the plugin's extensions list "/". Returns notes for the user.

        `path` lies in an empty scratch folder, all of which is moved into place once this returns.
        """


PROTOCOLS: dict[str, type] = {
    "reader": Reader,
    "tokenizer": Tokenizer,
    "embedder": Embedder,
    "selector": Selector,
    "sampler": Sampler,
    "classifier": Classifier,
    "clusterer": Clusterer,
    "labeler": Labeler,
    "exporter": Exporter,
}
