"""Gathers each group's possible names from three sources, and scores them on one scale."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from zsdc_plugins.labelers.concepts.choice import Candidate
from zsdc_plugins.labelers.concepts.general import GeneralWords
from zsdc_plugins.labelers.concepts.phrases import Phrases
from zsdc_plugins.labelers.concepts.thesaurus import LANGUAGES, Thesaurus
from zsdc_tui.sdk import Corpus, Floats, Ints

HEADINGS, PHRASES, WORDS = 8, 30, 8  # candidates a group from each source
LEAST_FIT = 0.08  # a heading below it won its few votes by chance
CONTRAST = 0.6  # how much of the other groups' meaning is taken off a group's


class _Entry(NamedTuple):
    text: str
    source: Literal["heading", "phrase", "word"]
    fit: float = 0.0  # of a heading


class Candidates:
    def __init__(self, corpus: Corpus, samples: Sequence[Ints]) -> None:
        """`samples` holds some documents of each group."""
        self._phrases, thesaurus = Phrases(corpus, samples), Thesaurus(corpus)
        self._general = general = GeneralWords(corpus, thesaurus.vectors)
        headings = thesaurus.names if corpus.language in LANGUAGES else general.translate(thesaurus.vectors)

        vectors = [corpus.vectors[sample] for sample in samples]
        centres = np.array([rows.sum(0) / max(len(rows), 1) for rows in vectors])
        present = centres.any(1, keepdims=True)
        others = (centres.sum(0) - centres) / max(int(present.sum()) - 1, 1)
        self._directions = present * (centres - CONTRAST * others)

        self._entries = [
            [
                *(_Entry(headings[row], "heading", fits[row]) for row in _best(fits - LEAST_FIT, HEADINGS)),
                *(_Entry(text, "phrase") for text in self._own_phrases(group) if text),
                *(_Entry(word, "word") for word in general.nearest(self._directions[group], WORDS)),
            ]
            for group, fits in enumerate(thesaurus.fits(vectors))
        ]
        texts = list(dict.fromkeys(entry.text for entries in self._entries for entry in entries))
        self._tokens = dict(zip(texts, corpus.tokenizer.tokenize(texts), strict=True))
        self._vectors = dict(zip(texts, corpus.embed(texts), strict=True))

    def of(self, group: int) -> tuple[list[Candidate], list[Candidate]]:
        """The group's possible names, and its possible keywords."""
        entries, telling = list(filter(self._usable, self._entries[group])), self._phrases.telling(group)
        if not entries:
            return [], []
        vectors = np.array([self._vectors[entry.text] for entry in entries])
        closeness = self._general.closeness(vectors, self._directions[group])
        topicality = self._general.topicality(vectors)
        names, keywords = [], []
        for entry, vector, close, topical in zip(entries, vectors, closeness, topicality, strict=True):
            words = self._tokens[entry.text].words
            stems, column = self._phrases.stems(words), self._phrases.column(words)
            use = 0.0 if column is None else telling[column]
            if entry.source != "heading" and column is not None and self._phrases.boilerplate[column]:
                continue
            form = 0.0 if entry.source == "heading" else self._form(words, column)
            evidence = 9 * entry.fit + 5 * use + 0.6 * close - 0.7 * (not use)
            score = evidence + form + 0.4 * topical - 0.35 * self._general.rarity(words)
            names.append(Candidate(entry.text, stems, vector, float(score)))
            if entry.source == "phrase":
                score = 8 * use + 0.5 * close - (len(words) > 1 and self._general.ends_badly(words))
                keywords.append(Candidate(entry.text, stems, vector, float(score)))
        return names, keywords

    def _form(self, words: list[str], column: int | None) -> float:
        """How well words stand as a name: two say more than one, but not a verb, proper name or piece of a compound."""
        form = 1.8 * (len(words) > 1) - 2.5 * self._general.ends_badly(words) - 2 * (len("".join(words)) == 1)
        if column is not None:
            form -= 2 * self._phrases.proper[column] + self._phrases.fragment[column]
        return form

    def _own_phrases(self, group: int) -> list[str]:
        merit = self._phrases.telling(group) * (1 - 0.5 * self._phrases.fragment)
        return [self._phrases.spelling(column, group) for column in _best(merit, PHRASES)]

    def _usable(self, entry: _Entry) -> bool:
        """The general words include verbs, which a Japanese tokenizer can tell."""
        tags = self._tokens[entry.text].tags
        return tags == ["noun"] if entry.source == "word" else bool(tags)


def _best(scores: Floats, count: int) -> Ints:
    positive = np.flatnonzero(scores > 0)
    return positive[np.argsort(-scores[positive], kind="stable")[:count]]
