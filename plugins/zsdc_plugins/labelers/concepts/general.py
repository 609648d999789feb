"""The frequent words of a language: a source of names, and a yardstick that suits any embedder."""

from collections.abc import Sequence

import numpy as np

from zsdc_plugins.embedders.lexicon import general_words
from zsdc_plugins.labelers.concepts.phrases import PARTICLES
from zsdc_tui.sdk import Corpus, Floats, Ints

_UNLISTED = 40_000  # the rank given to a word that is not among them


class GeneralWords:
    def __init__(self, corpus: Corpus, headings: Floats) -> None:
        self._language = corpus.language
        self._words, self._vectors = general_words(corpus.embedder, corpus.language)
        self._ranks = {word: rank for rank, word in enumerate(self._words)}
        known = self._vectors.any(1)
        sample = self._vectors[known][::4]
        self._mean = sample.sum(0) / max(len(sample), 1)
        self._covariance = (sample - self._mean).T @ (sample - self._mean) / max(len(sample), 1)
        # The direction that tells headings from other words also tells topical nouns from verbs and proper names.
        size = len(self._mean)
        ridge = (np.trace(self._covariance) / size + 1e-6) * np.eye(size, dtype=np.float32)
        self._topical = np.linalg.solve(self._covariance + ridge, (headings - self._mean)[headings.any(1)].sum(0))
        self._commonness = np.where(known, -_rarity(np.arange(len(self._words))), -np.inf)
        self._merit = 0.4 * self.topicality(self._vectors) + 0.3 * self._commonness

    def closeness(self, vectors: Floats, direction: Floats) -> Floats:
        """How far vectors lie along a direction, in standard deviations of the language's words."""
        spread = np.sqrt(max(direction @ self._covariance @ direction, 1e-9))
        along: Floats = (vectors @ direction - self._mean @ direction) / spread
        return along

    def topicality(self, vectors: Floats) -> Floats:
        """How much like a heading each is."""
        return self.closeness(vectors, self._topical)

    def rarity(self, words: Sequence[str]) -> float:
        """Of the rarest word: from 0 for the commonest in the language to about 5."""
        return float(_rarity(np.array(max(map(self._rank, words)))))

    def ends_badly(self, words: Sequence[str]) -> bool:
        """Whether an English phrase seems not to end in a noun, by which of its last word's forms are in use."""
        word = words[-1].casefold()
        if self._language != "en" or words[-1].isupper():
            return False
        if word in PARTICLES and len(words) > 1:
            return self.ends_badly([words[0], words[0]])
        singular = min(word, word.removesuffix("s"), word.removesuffix("ies") + "y", key=self._rank)
        plural = min(singular + "s", singular + "es", singular[:-1] + "ies", key=self._rank)
        if plural not in self._ranks:
            return word.endswith(("ed", "ly")) or (len(words) > 1 and words[-1].islower())
        return self._rank(singular.removesuffix("e") + "ed") < self._rank(singular)

    def nearest(self, direction: Floats, count: int) -> list[str]:
        """Common, topical words that lie in a direction."""
        if not direction.any():
            return []
        scores = self.closeness(self._vectors, direction) + self._merit
        best = np.argpartition(-scores, count)[:count]
        words = [self._words[row] for row in sorted(best) if np.isfinite(scores[row])]
        return [word.capitalize() for word in words] if self._language == "de" else words

    def translate(self, vectors: Floats) -> list[str]:
        """The nearest word to each, favouring common ones."""
        return [self._words[row] for row in (vectors @ self._vectors.T + 0.01 * self._commonness).argmax(1)]

    def _rank(self, word: str) -> int:
        return self._ranks.get(word.casefold(), _UNLISTED)


def _rarity(ranks: Ints) -> Floats:
    rarity: Floats = np.log1p(ranks / 300)
    return rarity
