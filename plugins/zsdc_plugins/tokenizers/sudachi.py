"""Japanese words and parts of speech, by Sudachi's longest units."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, count, takewhile
from typing import Any

from sudachipy import Dictionary
from sudachipy.errors import SudachiError

from zsdc_plugins.threads import in_threads
from zsdc_plugins.tokenizers.simple import WordTags
from zsdc_tui.sdk import Context, Tag, Tokens

TEXTS_A_TASK = 32
# A call takes 49,149 bytes, and a character at most four.
_PIECE = re.compile(r".{1,12000}\Z|.{1,12000}[。\n]|.{1,12000}\s|.{1,12000}", re.DOTALL)


class Sudachi:
    def __init__(self, context: Context) -> None:
        pass

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        _dictionary()  # Before the threads, which would each open it.
        tasks = [texts[start : start + TEXTS_A_TASK] for start in range(0, len(texts), TEXTS_A_TASK)]
        return list(chain.from_iterable(in_threads(partial(_tokenize, {}), tasks)))


def _tokenize(shared: dict[str, str], texts: Sequence[str]) -> list[Tokens]:
    """`shared` keeps one copy of each word, since a copy for each use takes five times the memory."""
    dictionary, tag_of = _dictionary()
    tokenizer = dictionary.tokenizer("C", fields={"pos"})
    english = WordTags("en")
    found = []
    for text in texts:
        words, tags = tokens = Tokens([], [])
        for morpheme in chain.from_iterable(_analyse(tokenizer, text.encode(errors="replace").decode())):
            word, tag = morpheme.surface(), tag_of[morpheme.part_of_speech_id()]
            if word.isalpha():
                if word.isascii():
                    tag = english[word]
                elif tag is None and unicodedata.name(word[0], "").startswith(("CJK", "HANGUL")):
                    tag = "noun"  # The dictionary takes letters that it lacks for symbols.
            elif tag and not any(map(str.isalnum, word)):
                continue
            if tag:
                words.append(shared.setdefault(word, word))
                tags.append(tag)
        found.append(tokens)
    return found


def _analyse(tokenizer: Any, text: str) -> Iterator[Any]:
    for piece in _PIECE.findall(text):
        try:
            yield tokenizer.tokenize(piece)
        except SudachiError:
            # Normalising can take a text past the limit: "㍿" becomes four characters.
            if len(piece) < 2:
                raise
            yield from _analyse(tokenizer, piece[: len(piece) // 2])
            yield from _analyse(tokenizer, piece[len(piece) // 2 :])


@cache
def _dictionary() -> tuple[Any, list[Tag | None]]:
    """The dictionary, and the tag for each of its parts of speech."""
    dictionary = Dictionary(dict="core")
    return dictionary, [_tag(*part[:2]) for part in takewhile(bool, map(dictionary.pos_of, count()))]


def _tag(part: str, kind: str) -> Tag | None:
    if part in ("補助記号", "空白"):
        return None
    if kind in ("非自立可能", "助動詞語幹"):  # する, ある, ない, よう
        return "function"
    if part == "名詞":
        return "content" if kind == "数詞" else "noun"
    return "content" if part in ("動詞", "形容詞", "形状詞") else "function"
