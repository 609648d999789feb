"""The frequent words of a language, as an embedder sees them."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path

import numpy as np

from zsdc_plugins.embedders.user_cache import kept
from zsdc_tui.sdk import Embedder, Fittable, Floats, stage

WORDS = 20_000
CHUNK = 2048
# Three letters or more; in Chinese, Japanese and Korean, shorter words count too.
_WORD = r"\p{L}[\p{L}\p{M}]{2,}|[\p{Han}\p{Hangul}]\p{L}?|\p{Katakana}\p{L}"
# Grammar, the stems of inflected words, and other scripts.
_NOT_JAPANESE_WORD = r"[\p{Hiragana}ー]+|.*[っッ]|.*\p{Latin}.*"


def general_words(embedder: Embedder, language: str) -> tuple[list[str], Floats]:
    """Lower-case words, commonest first and without stop words, and a vector for each.

    A language that has no word list gets the English one.
    """
    if isinstance(embedder, Fittable):  # What was learned from a user's text stays out of the shared cache.
        return _word_list(language), embedder.embed(_word_list(language))

    def make(folder: Path) -> None:
        words, parts = _word_list(language), []
        with stage("Reading the word list", len(words)) as advance:
            for start in range(0, len(words), CHUNK):
                parts.append(embedder.embed(words[start : start + CHUNK]))
                advance(len(parts[-1]))
        (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
        np.save(folder / "vectors.npy", np.concatenate(parts, dtype=np.float32))

    recipe = embedder.fingerprint(), language, version("wordfreq"), WORDS, _WORD, _NOT_JAPANESE_WORD
    folder = kept("words", repr(recipe), make)
    vectors = np.asarray(np.load(folder / "vectors.npy", mmap_mode="r"))
    return (folder / "words.txt").read_text(encoding="utf-8").split("\n"), vectors


def nearest_words(embedder: Embedder, language: str, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
    """For each word, the `count` general words nearest to it, itself aside, with their cosines."""
    names, vectors = general_words(embedder, language)
    depth = min(count + 1, len(names))
    found = []
    for word, vector in zip(words, embedder.embed(words), strict=True):
        cosines = vectors @ vector
        best = np.argpartition(-cosines, depth - 1)[:depth]
        others = [row for row in best[np.lexsort((best, -cosines[best]))] if names[row] != word.casefold()]
        found.append([(names[row], float(cosines[row])) for row in others[:count]] if vector.any() else [])
    return found


@cache
def _word_list(language: str) -> list[str]:
    import regex
    import wordfreq

    from zsdc_plugins.tokenizers.stop_words import stop_words

    if language not in wordfreq.available_languages("small"):
        language = "en"
    words = list(filter(regex.compile(_WORD).fullmatch, wordfreq.iter_wordlist(language, "small")))
    if language == "ja":
        return list(filterfalse(regex.compile(_NOT_JAPANESE_WORD).fullmatch, words))[:WORDS]
    return list(filterfalse(stop_words(language).__contains__, words))[:WORDS]
