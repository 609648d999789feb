"""What speaks for each class in each document, before anything is learned: meaning, related words, the name itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zsdc_tui.sdk import ClassInfo, Corpus, Floats, Ints
from zsdc_tui.sdk.numerics import unit

CONTEXTS = 24  # scraps of the corpus that each phrase is embedded in
MOST_STRINGS = 2400  # phrases × contexts
COMMON_WORDS = 3000
RELATED = 0.25  # weights beside meaning's 1
LITERAL = 2.5
SEED = 4.0
FEW = 30  # documents, below which a corpus says little about itself
_WORD_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")


@dataclass(frozen=True)
class Evidence:
    scores: Floats  # documents × classes, on a standard scale
    presence: Floats  # how well each class's best matches fit it, where a typical class has 1


def gather(corpus: Corpus, classes: Sequence[ClassInfo], seeds: Ints) -> Evidence:
    phrases = _Phrases.of(classes)
    in_context, background = _in_context(corpus, phrases.texts)
    names = phrases.mean(in_context)
    related, word_fit = _related_words(corpus, phrases)
    literal = phrases.best(_coverage(corpus, phrases.texts))

    meaning = corpus.vectors @ _directions(corpus.vectors, names - (names.mean(0) if len(names) > 1 else background)).T
    scores = _standard(_standard(meaning) + RELATED * _standard(related) + LITERAL * literal)
    # A name close to everything, or to nothing, should have as much say as any other.
    scores = _standard(scores / np.sqrt(_spread(scores)))

    fit = _top(corpus.vectors @ unit(names - background).T, 5) + word_fit + _top(literal, 2) / 10
    # In a small corpus a class that is there may well lack good matches, so all count as more alike.
    fit = np.maximum(fit, 0) + FEW / 5 / len(corpus)
    presence = fit / np.quantile(fit, 0.6)
    seeded = np.flatnonzero(seeds >= 0)
    scores[seeded, seeds[seeded]] += SEED
    presence[seeds[seeded]] = 1
    return Evidence(_standard(scores), presence)


@dataclass(frozen=True)
class _Phrases:
    """Names, descriptions and keywords, class by class. Each of the three that a class has counts the same."""

    texts: list[str]
    weights: Floats
    starts: Ints

    @classmethod
    def of(cls, classes: Sequence[ClassInfo]) -> "_Phrases":
        texts: list[str] = []
        weights: list[float] = []
        starts = []
        for info in classes:
            name = _WORD_BREAK.sub(" ", info.name)
            kinds = [kind for kind in ([info.description], info.keywords) if any(kind)]
            if not kinds or any(map(str.isalpha, name)):
                kinds.append([name])
            starts.append(len(texts))
            for kind in kinds:
                texts += kind
                weights += [1 / len(kind) / len(kinds)] * len(kind)
        return cls(texts, np.array(weights, np.float32), np.array(starts))

    def mean(self, vectors: Floats) -> Floats:
        """From a row for each phrase to a row for each class."""
        return np.add.reduceat(vectors * self.weights[:, None], self.starts)

    def best(self, scores: Floats) -> Floats:
        """From a column for each phrase to a column for each class."""
        return np.maximum.reduceat(scores, self.starts, axis=1)


def _in_context(corpus: Corpus, phrases: list[str]) -> tuple[Floats, Floats]:
    """Each phrase's mean vector amid a few words of the corpus, and that of those words alone.

    Unlike a template such as "This text is about X", this suits any language and kind of text.
    """
    count = min(CONTEXTS, len(corpus), max(2, MOST_STRINGS // len(phrases)))
    scraps = corpus.tokenizer.tokenize([corpus.texts[row * len(corpus) // count] for row in range(count)])
    glue = "" if corpus.language == "ja" else " "
    halves = [(words[: len(words) // 2][-2:], words[len(words) // 2 :][:2]) for words, _ in scraps]
    strings = [glue.join([*before, phrase, *after]) for phrase in [*phrases, ""] for before, after in halves]
    vectors = corpus.embed(strings).reshape(len(phrases) + 1, count, -1).mean(1)
    return vectors[:-1], vectors[-1]


def _directions(vectors: Floats, names: Floats) -> Floats:
    """The names, turned away from directions in which the documents hardly differ and a match is chance."""
    centred = vectors - vectors.mean(0)
    sphere = np.eye(vectors.shape[1]) / vectors.shape[1]
    spread = centred.T @ centred + FEW * sphere
    return unit((spread @ np.linalg.solve(spread + np.trace(spread) * sphere, names.T)).T.astype(np.float32))


def _related_words(corpus: Corpus, phrases: _Phrases) -> tuple[Floats, Floats]:
    """How much of each document is in words close to each class, and how close each class's closest words are.

    This reads the whole of a document, where a sentence model reads its opening.
    """
    terms = corpus.terms
    single = [column for column, name in enumerate(terms.names) if " " not in name and not name.isdigit()]
    columns = np.array(single, int)[np.argsort(terms.idf[single], kind="stable")[:COMMON_WORDS]]
    if not len(columns):
        return np.zeros((len(corpus), len(phrases.starts)), np.float32), np.zeros(len(phrases.starts), np.float32)
    words = corpus.embed([terms.names[column] for column in columns])
    closeness = phrases.best(unit(words - words.mean(0)) @ unit(corpus.embed(phrases.texts) - words.mean(0)).T)
    return terms.matrix[:, columns] @ np.maximum(_contrast(closeness), 0) ** 2, _top(closeness, 3)


def _coverage(corpus: Corpus, phrases: list[str]) -> Floats:
    """Documents × phrases: the share of the phrase's words that the document holds, rare words counting more."""
    terms = corpus.terms
    by_term, shares = terms.matrix.tocsc(), np.zeros((len(corpus), len(phrases)), np.float32)
    for place, tokens in enumerate(corpus.tokenizer.tokenize(phrases)):
        total = 1e-9
        for word in map(str.lower, tokens.content()):
            columns = [terms.columns[f] for f in (word, f"{word}s", word.removesuffix("s")) if f in terms.columns]
            weight = terms.idf[columns].min(initial=np.log(len(corpus)) + 1)
            shares[by_term[:, columns].indices, place] += weight
            total += weight
        shares[:, place] /= total
    return shares


def _contrast(scores: Floats) -> Floats:
    """Each row less its mean, unless there is nothing to contrast with."""
    return scores - scores.mean(1, keepdims=True) if scores.shape[1] > 1 else scores


def _standard(scores: Floats) -> Floats:
    contrasts = _contrast(scores)
    standard: Floats = contrasts / np.sqrt(np.square(_spread(contrasts)).mean())
    return standard


def _spread(scores: Floats) -> Floats:
    """Each column's standard deviation, which in a handful of documents leans on the size of all the scores."""
    doubt = FEW / (len(scores) + FEW)
    spread: Floats = np.sqrt((1 - doubt) * scores.var(0) + doubt * np.square(scores).mean()) + 1e-6
    return spread


def _top(scores: Floats, count: int) -> Floats:
    """The mean of each column's `count` largest."""
    count = min(count, len(scores))
    means: Floats = np.partition(scores, -count, axis=0)[-count:].mean(0)
    return means
