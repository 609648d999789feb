"""The words and two-word phrases that the groups' own documents use."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
import scipy.sparse as sp
from Stemmer import Stemmer

from zsdc_tui.sdk import Bools, Corpus, Floats, Ints

OPENING = 700  # characters read of a document
PARTICLES = ("up", "out", "off")  # which may end an English pair, as in "top up"

# Links, mail addresses, HTML entities, French and Italian elisions, and punctuation.
_BREAK = re.compile(
    r"https?://[!-~]+|(?<![\w.+-])[\w.+-]+@[!-~]+|&\w+;|\b(?:amp|lt|gt|quot);|\b(?:[DdLl]|[Qq]u)['’]|\.(?!\d)| -+ "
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
    """Nouns and pairs of nouns, by their stems. A phrase is a column of the arrays here; a use is one occurrence."""

    def __init__(self, corpus: Corpus, samples: Sequence[Ints]) -> None:
        self._language, self._stem = corpus.language, _stemmer(corpus.language)
        self._clauses, origins = _distinct_clauses(corpus.texts, samples)
        tokens = corpus.tokenizer.tokenize(self._clauses)
        self._words = list(chain.from_iterable(clause.words for clause in tokens))
        self._clause_at = np.repeat(np.arange(len(tokens)), [len(clause.words) for clause in tokens])
        self._ids: dict[str, int] = {}
        id_of = {
            word: 0 if _NOT_A_NAME.fullmatch(word) else self._ids.setdefault(self._stem(word), len(self._ids) + 1)
            for word in dict.fromkeys(self._words)
        }

        ids = np.fromiter(map(id_of.__getitem__, self._words), np.int64)
        noun = (ids > 0) & np.fromiter((tag == "noun" for clause in tokens for tag in clause.tags), bool)
        capital = np.fromiter((word[:1].isupper() for word in self._words), bool)
        # German gives every noun a capital, unless it is typed with none at all.
        german = corpus.language == "de" and capital.sum() > 0.1 * len(capital)
        if german:
            noun &= capital
        particle = np.isin(ids, [id_of.get(word, -1) for word in PARTICLES])
        inner = np.diff(self._clause_at, prepend=-1) == 0
        joined = (noun | particle) & np.roll(noun, 1) & inner  # to the noun before it
        nouns, pairs = np.flatnonzero(noun), np.flatnonzero(joined)
        self._firsts, self._lasts = firsts, lasts = np.r_[nouns, pairs - 1], np.r_[nouns, pairs]
        self._codes, columns = np.unique(np.r_[ids[nouns], ids[pairs - 1] << 32 | ids[pairs]], return_inverse=True)
        self._uses = _tally(columns, np.arange(len(columns)), (len(self._codes), len(columns)))
        self._groups, documents, copies = origins[self._clause_at[firsts]].T

        present = _tally(documents, columns, (len(corpus), len(self._codes))).sign()
        self._counts = sp.vstack([sp.csr_matrix(present[sample].sum(0)) for sample in samples], "csr")
        self._sizes = np.maximum([len(sample) for sample in samples], 1)
        self._all_shares = self._counts.T @ (1 / self._sizes)

        every = np.ones(len(columns), bool)
        # Bylines and footers: nearly all of a phrase's uses are copies of the same few clauses.
        self.boilerplate: Bools = self._uses @ copies >= 5 * (self._uses @ every)
        # How often it is only part of a longer compound.
        self.fragment = self._share(np.roll(joined, -1)[lasts] | (joined[firsts] & (corpus.language == "ja")), every)
        # How often it is written like a proper name.
        self.proper = self._share(firsts < lasts if german else capital[lasts], inner[lasts])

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
        for use in uses[self._groups[uses] == group][:30]:
            words = self._words[self._firsts[use] : self._lasts[use] + 1]
            clause = self._clauses[self._clause_at[self._firsts[use]]]
            text = next((text for joint in (" ", "", "-") if (text := joint.join(words)) in clause), "")
            # Headlines and the starts of sentences add capitals that the word does not have.
            found[text] += 2 if text.islower() and self._language != "de" else 1
        return max(found, key=found.__getitem__, default="")

    def _share(self, marked: Bools, among: Bools) -> Floats:
        """For each phrase, the share of its uses that are marked, kept low where there are few."""
        shares: Floats = (self._uses @ (marked & among)) / (self._uses @ among + 1)
        return shares


def _distinct_clauses(texts: Sequence[str], samples: Sequence[Ints]) -> tuple[list[str], Ints]:
    """Each group's clauses, once however often it repeats them, and a row for each: group, first document, copies."""
    found: dict[tuple[str, int, int], list[int]] = {}
    for group, sample in enumerate(samples):
        for document in sample.tolist():
            opening = texts[document][:OPENING]
            for clause in filter(None, map(str.strip, _BREAK.split(opening))):
                # A clause that is most of its document is what the document says, and always counts.
                owner = document if 2 * len(clause) > len(opening) else -1
                found.setdefault((clause, group, owner), [group, document, 0])[2] += 1
    return [clause for clause, *_ in found], np.array(list(found.values()), int).reshape(-1, 3)


def _tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sp.csr_matrix:
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)
