"""The values that pass between zsdc and plugins that learn. Classes and documents go by position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from zsdc_tui.sdk.corpus import Corpus

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Tag = Literal["noun", "content", "function"]


class Tokens(NamedTuple):
    """A text's words as written, without punctuation, and a tag for each.

    "function" marks stop words and particles. A tokenizer that cannot tell nouns from other content words
    tags them all "noun".
    """

    words: list[str]
    tags: list[Tag]

    def content(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag != "function"]

    def nouns(self) -> list[str]:
        return [word for word, tag in zip(self.words, self.tags, strict=True) if tag == "noun"]


@dataclass(frozen=True)
class ClassInfo:
    """A class as the user gave it. `other` marks the one for documents that fit no other class."""

    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()
    other: bool = False


@dataclass(frozen=True)
class Task:
    """The classes, and all that is known about a corpus's documents. -1 stands for no class."""

    classes: Sequence[ClassInfo]
    labels: Ints  # the class that a person gave each document
    weights: Floats  # trust in each label: 1 if read or imported, less if labelled in bulk, 0 without one
    rejected: Ints  # rows of (document, class) for which a person said "not this class"
    seeds: Ints  # a machine's hint for each document, such as the group that became a class

    @classmethod
    def from_names(cls, classes: Sequence[ClassInfo], size: int) -> Task:
        """The task before any decision."""
        return cls(classes, np.full(size, -1), np.zeros(size, np.float32), np.empty((0, 2), int), np.full(size, -1))


@dataclass(frozen=True)
class Scores:
    """Documents × classes probabilities. A row of zeros means no proposal."""

    probabilities: Floats
    margins: Floats | None = None  # what selection goes by, if not first probability minus second
    misfits: Bools | None = None  # documents that seem to fit no class, and are never selected


@dataclass(frozen=True)
class Fit:
    """What a selector learned: the corpus's scores, and a way to score documents that it has not seen.

    A labelled document's row should be what the model would say without that label: suspects come from it.
    On a large corpus zsdc teaches a fast student from `scores`, unless `exact` asks that `score` see everything.
    """

    scores: Scores
    score: Callable[[Corpus], Scores]
    exact: bool = False


@dataclass(frozen=True)
class Ranking:
    """Each document's best few classes, best first. -1 pads a row, and fills one that has no proposal."""

    classes: Ints
    probabilities: Floats
    margins: Floats
    misfits: Bools

    def __len__(self) -> int:
        return len(self.margins)

    def __getitem__(self, rows: Ints | Bools) -> Ranking:
        return Ranking(self.classes[rows], self.probabilities[rows], self.margins[rows], self.misfits[rows])

    @property
    def best(self) -> Ints:
        return self.classes[:, 0]

    @property
    def confidence(self) -> Floats:
        return self.probabilities[:, 0]

    @classmethod
    def of(cls, scores: Scores, depth: int = 5) -> Ranking:
        left = np.array(scores.probabilities, np.float32)
        rows = np.arange(len(left))
        classes, best = np.empty((len(left), depth), np.int16), np.empty((len(left), depth), np.float32)
        for place in range(depth):
            classes[:, place] = column = left.argmax(1)
            best[:, place] = left[rows, column]
            left[rows, column] = 0
        classes[best <= 0] = -1
        margins = best[:, 0] - best[:, 1] if scores.margins is None else scores.margins.astype(np.float32)
        return cls(classes, best, margins, np.zeros(len(left), bool) if scores.misfits is None else scores.misfits)


@dataclass(frozen=True)
class Pool:
    """What a sampler chooses from."""

    task: Task
    ranking: Ranking  # of every document of the corpus
    candidates: Ints  # the documents that may be asked about


class Pick(NamedTuple):
    """A document to review. `reason` completes "asked because ...", as in "two classes are close"."""

    document: int
    reason: str


@dataclass(frozen=True)
class Examples:
    """A class and a weight for each document of a corpus. A person's decision weighs more than a pseudo-label."""

    class_count: int
    labels: Ints
    weights: Floats

    def balanced(self) -> Examples:
        """With every class weighing the same in all, so that one with few examples is still predicted."""
        totals = np.bincount(self.labels, self.weights)
        return Examples(self.class_count, self.labels, self.weights * totals.mean() / totals[self.labels])


@dataclass(frozen=True)
class Name:
    """A name offered for a group. `via` is the keyword that led to it, if one did."""

    text: str
    score: float
    via: str = ""


@dataclass(frozen=True)
class Naming:
    """A group's names and keywords, best first."""

    names: Sequence[Name]
    keywords: Sequence[str]
