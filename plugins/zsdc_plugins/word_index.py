"""What the plugins that work word by word share: texts as word numbers, and the embedder's abilities for words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Self

import numpy as np

from zsdc_tui.sdk import Corpus, Ints, PluginError, Tokens, WordVectors


@dataclass(frozen=True)
class WordIndex:
    """Texts laid end to end. Text `i` is `numbers[starts[i] : starts[i + 1]]`, which are positions in `words`."""

    words: list[str]
    numbers: Ints
    starts: Ints

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> Self:
        seen: defaultdict[str, int] = defaultdict(count().__next__)
        starts = np.cumsum([0, *map(len, texts)])
        numbers = np.fromiter(map(seen.__getitem__, chain.from_iterable(texts)), np.int32, starts[-1])
        return cls(list(seen), numbers, starts)

    @property
    def owners(self) -> Ints:
        """For each of `numbers`, the text that it is in."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


def telling_words(text: Tokens) -> list[str]:
    """Without stop words, which pull every mean the same way, unless there is nothing else: "it"."""
    return text.content() or text.words


def word_embedder(corpus: Corpus, needed_by: str) -> WordVectors:
    if not isinstance(corpus.embedder, WordVectors):
        raise lacking(corpus, needed_by, "vectors for single words")
    return corpus.embedder


def lacking(corpus: Corpus, needed_by: str, ability: str) -> PluginError:
    name = getattr(corpus.embedder, "name", type(corpus.embedder).__name__)
    return PluginError(
        f"The {needed_by} cannot work with the embedder {name}, which has no {ability}.",
        "Use the embedder minilm, word2vec or fasttext.",
    )
