"""The words and two-word phrases that the groups' own documents use."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Stemmer import Stemmer

from zsdc_tui.sdk import Corpus, Floats, Ints

OPENING = 700  # characters read of a document
PARTICLES = ("up", "out", "off")  # which may end an English pair, as in "top up"

# Punctuation, links, mail addresses and HTML entities.
_BREAK = re.compile(
    r"https?://[!-~]+|(?<![\w.+-])[\w.+-]+@[!-~]+|&\w+;|\b(?:amp|lt|gt|quot);|\.(?!\d)| -+ "
    r"|[\n\t,;:!?()\[\]{}<>\"|/*=\\“”„«»–—。、，：；！？（）「」『』【】〈〉《》■／]",
    re.ASCII,
)
# Numbers with their units; and short words in hiragana, which are grammar even where they count as nouns (ため, こと).
_NOT_A_NAME = re.compile(r"[\d.,]+[a-z]*|[ぁ-ゖ]{1,3}")


def _stemmer(language: str) -> Callable[[str], str]:
    """Gives a word's inflections one form. Latin words in Japanese text are taken for English."""
    try:
        snowball = Stemmer("en" if language == "ja" else language, 0)
    except KeyError:
        return str.casefold
    return cache(lambda word: snowball.stemWord(word.casefold()))


class Phrases:
    """Nouns and pairs of nouns, by their stems. A phrase is a column of the arrays here."""

    def __init__(self, corpus: Corpus, samples: Sequence[Ints]) -> None:
        self._language, self._stem = corpus.language, _stemmer(corpus.language)
        self._clauses, documents, groups = _distinct_clauses(corpus.texts, samples)
        tokens = corpus.tokenizer.tokenize(self._clauses)
        self._words = list(chain.from_iterable(clause.words for clause in tokens))
        self._clause_at = np.repeat(np.arange(len(tokens)), [len(clause.words) for clause in tokens])
        self._group_at = groups[self._clause_at]
        tags = np.array(list(chain.from_iterable(clause.tags for clause in tokens)), object)

        self._ids: dict[str, int] = {}
        id_of = {
            word: 0 if _NOT_A_NAME.fullmatch(word) else self._ids.setdefault(self._stem(word), len(self._ids) + 1)
            for word in dict.fromkeys(self._words)
        }
        ids = np.fromiter(map(id_of.__getitem__, self._words), np.int64)
        noun, particle = (ids > 0) & (tags == "noun"), np.isin(ids, [id_of.get(word, -1) for word in PARTICLES])
        begins = np.diff(self._clause_at, prepend=-1) != 0
        joined = (noun | particle) & np.roll(noun, 1) & ~begins  # to the noun before it
        nouns, pairs = np.flatnonzero(noun), np.flatnonzero(joined)
        self._firsts, self._lasts = firsts, lasts = np.r_[nouns, pairs - 1], np.r_[nouns, pairs]
        self._codes, columns = np.unique(np.r_[ids[nouns], ids[pairs - 1] << 32 | ids[pairs]], return_inverse=True)
        self._uses = _tally(columns, np.arange(len(columns)), (len(self._codes), len(columns)))

        present = _tally(documents[self._clause_at[firsts]], columns, (len(corpus), len(self._codes))).sign()
        self._counts = sp.vstack([sp.csr_matrix(present[sample].sum(0)) for sample in samples], "csr")
        self._sizes = np.maximum([len(sample) for sample in samples], 1)
        self._all_shares = self._counts.T @ (1 / self._sizes)

        def share(marked: Floats, among: Floats) -> Floats:
            shares: Floats = (self._uses @ (marked * among)) / (self._uses @ among + 1)
            return shares

        cut = np.roll(joined, -1)[lasts] | (joined[firsts] & (corpus.language == "ja"))
        self.fragment = share(cut * 1.0, np.ones(len(cut)))  # how often it is only part of a longer compound
        capital = np.fromiter((word[0].isupper() for word in self._words), bool)
        # Capitals within a clause mark a proper name, except in German, where their lack marks what is no noun.
        odd = ~(capital[firsts] & capital[lasts]) if corpus.language == "de" else capital[lasts]
        self.odd_case = share(odd * 1.0, ~begins[lasts] * 1.0)

    def telling(self, group: int) -> Floats:
        """For each phrase, the geometric mean of how much of the group has it and how much it keeps to the group."""
        counts, size = self._counts[group].toarray().ravel(), self._sizes[group]
        shares = counts / size
        telling: Floats = shares / np.sqrt(self._all_shares + 1 / size)
        return np.where(counts > 1, telling, telling / 2)

    def stems(self, words: Sequence[str]) -> frozenset[str]:
        return frozenset(map(self._stem, words))

    def column(self, words: Sequence[str]) -> int | None:
        """None if no document has the phrase."""
        ids = [self._ids.get(self._stem(word), 0) for word in words]
        if not all(ids) or len(ids) > 2:
            return None
        code = ids[0] << 32 | ids[1] if len(ids) == 2 else ids[0]
        column = int(np.searchsorted(self._codes, code))
        return column if column < len(self._codes) and self._codes[column] == code else None

    def spelling(self, column: int, group: int) -> str:
        """How the group's documents write the phrase, or "" if its words never quite touch."""
        uses = self._uses.indices[self._uses.indptr[column] : self._uses.indptr[column + 1]]
        found: Counter[str] = Counter()
        for use in uses[self._group_at[self._firsts[uses]] == group][:30]:
            words = self._words[self._firsts[use] : self._lasts[use] + 1]
            clause = self._clauses[self._clause_at[self._firsts[use]]]
            text = next((text for joint in (" ", "", "-") if (text := joint.join(words)) in clause), "")
            # Headlines and the starts of sentences add capitals that the word does not have.
            found[text] += 2 if text.islower() and self._language != "de" else 1
        return max(found, key=found.__getitem__, default="")


def _distinct_clauses(texts: Sequence[str], samples: Sequence[Ints]) -> tuple[list[str], Ints, Ints]:
    """Clauses with their documents and groups. One that a group repeats, such as a byline or footer, counts once."""
    first_in: dict[tuple[str, int], int] = {}
    for group, sample in enumerate(samples):
        for document in sample.tolist():
            for clause in filter(None, map(str.strip, _BREAK.split(texts[document][:OPENING]))):
                first_in.setdefault((clause, group), document)
    documents, groups = np.fromiter(first_in.values(), int), np.fromiter((group for _, group in first_in), int)
    return [clause for clause, _ in first_in], documents, groups


def _tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sp.csr_matrix:
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)
