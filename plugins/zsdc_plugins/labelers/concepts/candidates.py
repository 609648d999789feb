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
CONTRAST = 0.6  # how much of the other groups' meaning is taken off a group's
W = dict(
    close=0.7,
    topical=0.4,
    telling=5.0,
    fit=8.0,
    heading=0.3,
    pair=1.2,
    rare=-0.25,
    odd=-2.0,
    fragment=-1.0,
    unseen=-0.7,
    letter=-2.0,
    bad=-2.0,
)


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
                *(_Entry(headings[row], "heading", fits[row]) for row in _best(fits, HEADINGS)),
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
        phrases, general, telling = self._phrases, self._general, self._phrases.telling(group)
        entries = [entry for entry in self._entries[group] if self._usable(entry)]
        if not entries:
            return [], []
        vectors = np.array([self._vectors[entry.text] for entry in entries])
        closeness, topicality = general.closeness(vectors, self._directions[group]), general.topicality(vectors)
        names, keywords = [], []
        for (text, source, fit), vector, close, topical in zip(entries, vectors, closeness, topicality, strict=True):
            words = self._tokens[text].words
            stems, column = phrases.stems(words), phrases.column(words)
            use = 0.0 if column is None else telling[column]
            score = W["close"] * close + W["topical"] * topical + W["telling"] * use + W["rare"] * general.rarity(words)
            if source == "heading":
                score += W["heading"] + W["fit"] * fit
            else:
                score += (
                    W["pair"] * (len(words) > 1)
                    + W["unseen"] * (not use)
                    + W["letter"] * (len(text) == 1)
                    + W["bad"] * general.ends_badly(words)
                )
                if column is not None:
                    score += W["odd"] * phrases.odd_case[column] + W["fragment"] * phrases.fragment[column]
            names.append(Candidate(text, stems, vector, float(score)))
            if source == "phrase":
                keywords.append(
                    Candidate(
                        text, stems, vector, float(0.5 * close + 8 * use - (len(words) > 1) * general.ends_badly(words))
                    )
                )
        return names, keywords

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
