"""The language of a corpus, and whether it or its class names call for a multilingual model."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any

SAMPLE = 300
_NOTABLE_SHARE = 0.05  # of documents; a language below it is noise
_WORD = re.compile(r"[^\W\d_]{2,}")
_KANA = re.compile(r"[ぁ-ゖァ-ヺｦ-ﾝ]")
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f]")


def language_of(texts: Sequence[str]) -> tuple[str, bool]:
    """The main language, and whether a notable part is not English. Japanese wins, as it needs its tokenizer."""
    openings = [text[:500] for text in texts]
    notable = max(1.0, _NOTABLE_SHARE * len(openings))
    if sum(len(_KANA.findall(text)) > 0.05 * len(text) for text in openings) >= notable:
        return "ja", True
    doubtful = [text for text in openings if not _reads_as_english(text)]
    if len(doubtful) < notable:
        return "en", False
    guesses = (_identifier().classify(text) for text in doubtful)
    foreign = Counter(code for code, sureness in guesses if sureness > 0.7 and code not in ("en", "zxx"))
    if foreign.total() < notable:
        return "en", any(map(_NOT_LATIN.match, doubtful)) and len(doubtful) > len(openings) / 2
    return foreign.most_common(1)[0][0] if foreign.total() > len(openings) / 4 else "en", True


def names_are_foreign(phrases: Sequence[str]) -> bool:
    """Whether class names need a multilingual model. Codes and jargon do not: they are in no language."""
    text = ", ".join(phrases)
    if _NOT_LATIN.search(text):
        return True
    if _reads_as_english(text):
        return False
    from wordfreq import available_languages, zipf_frequency

    words = _WORD.findall(text)
    code = _identifier().classify(text)[0]
    if code not in available_languages("small") or code in ("ja", "ko", "zh"):
        return False
    commoner_there = [zipf_frequency(word, code, "small") > zipf_frequency(word, "en", "small") + 1 for word in words]
    return sum(commoner_there) >= len(words) / 3


def _reads_as_english(text: str) -> bool:
    """A quick test, which spares English corpora the second that the identifier takes to load."""
    words, common = _WORD.findall(text.lower()), _common_english()
    return sum(word in common for word in words) >= 0.5 * len(words)


@cache
def _common_english() -> frozenset[str]:
    from wordfreq import iter_wordlist

    return frozenset(islice(iter_wordlist("en", "small"), 8000))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
