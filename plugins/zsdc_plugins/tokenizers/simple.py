"""Words by spaces and punctuation, for any language."""

import re
from collections.abc import Sequence

import regex

from zsdc_plugins.tokenizers.stop_words import stop_words
from zsdc_tui.sdk import Context, Tag, Tokens, checkpoint

_UNSPACED = r"[[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
_SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
# A script without spaces gives every pair of neighbouring letters, which finds most of its words with no dictionary.
_PAIR = rf"(?=({_UNSPACED}{{2}}|(?<!{_UNSPACED}){_UNSPACED}))."
_ANY_WORD = regex.compile(rf"(?V1)(?|((?=\P{{M}}){_SPACED}+(?:['’]{_SPACED}+)*)|{_PAIR})")
# Several times faster, and the same on a text with only Latin letters and common punctuation.
_LATIN_WORD = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-ɏ]+(?:['’][0-9A-Za-zÀ-ÖØ-öø-ɏ]+)*")
_BEYOND_LATIN = re.compile(r"[^\0-©«-±´¶-¸»¿-ɏ\u2010-\u2027€]")


class Simple:
    def __init__(self, context: Context) -> None:
        self._language = context.language

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        tag = WordTags(self._language).__getitem__
        shared: dict[str, str] = {}  # one copy of each word, since a copy for each use takes five times the memory
        tokens = []
        for text in texts:
            checkpoint()
            pattern = _LATIN_WORD if text.isascii() or not _BEYOND_LATIN.search(text) else _ANY_WORD
            words = pattern.findall(text)
            tokens.append(Tokens(list(map(shared.setdefault, words, words)), list(map(tag, words))))
        return tokens


class WordTags(dict[str, Tag]):
    """Each word's tag, worked out when it is first asked for."""

    def __init__(self, language: str) -> None:
        self._stop_words = stop_words(language)

    def __missing__(self, word: str) -> Tag:
        # Capitals tell "US", "IT" and "WHO" from the words spelled like them, but so would shouting: keep to a few.
        stopped = word.casefold() in self._stop_words and word not in ("US", "IT", "WHO")
        tag: Tag = "content" if word.isdigit() else "function" if stopped or _is_lone_letter(word) else "noun"
        self[word] = tag
        return tag


def _is_lone_letter(word: str) -> bool:
    return len(word) == 1 and word.lower() != word.upper()
