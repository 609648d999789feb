"""Trains skip-gram vectors on a corpus, starting from the sentence model: a small corpus alone teaches nothing."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from math import ceil

import numpy as np
from gensim.models import FastText, Word2Vec
from scipy.sparse import csr_matrix

from zsdc_plugins.embedders.lexicon import CHUNK, general_words
from zsdc_plugins.embedders.minilm import MiniLM
from zsdc_plugins.embedders.word_vectors.table import VectorTable, subword_buckets
from zsdc_plugins.word_index import telling_words
from zsdc_tui.sdk import Context, Floats, InputError, Tokens, stage
from zsdc_tui.sdk.numerics import unit

MOST_CORPUS_WORDS = 30_000
WORD_BUDGET = 1_000_000  # read in all epochs together, since training repeats only on one core
EPOCHS = 3
WORDS_A_STEP = 100_000
RATE = 0.025
START_LENGTH = 2.0  # the longer the starting vectors, the less training turns them
BUCKETS = 2**16
# A wide window teaches topics rather than grammar.
SETTINGS = {"sg": 1, "window": 15, "negative": 3, "min_count": 1, "sorted_vocab": 0, "workers": 1}


def train(tokens: Sequence[Tokens], context: Context, subwords: bool) -> VectorTable:
    """Vectors for the corpus's words and the language's common ones, which class names may need."""
    texts = [list(map(str.lower, telling_words(text))) for text in tokens]
    counts = Counter(chain.from_iterable(texts))
    if not counts:
        raise InputError("The documents hold no words to train word vectors on.")
    taught = dict(counts.most_common(MOST_CORPUS_WORDS))
    stop_words = {word.lower() for text in tokens for word in text.words} - counts.keys()
    words, start = _starting_vectors([*taught, *sorted(stop_words)], context)
    shares = np.array(list(taught.values()), np.float32) / sum(taught.values())
    start = unit(start - shares @ start[: len(taught)])

    sizes = range(2, 4) if context.language in ("ja", "zh", "ko") else range(3, 6)
    settings = SETTINGS | {"vector_size": start.shape[1], "seed": context.seed % 2**32}
    model = FastText(**settings, min_n=sizes[0], max_n=sizes[-1], bucket=BUCKETS) if subwords else Word2Vec(**settings)
    model.build_vocab_from_freq(taught)
    model.wv.vectors[:] = START_LENGTH * start[: len(taught)]
    model.syn1neg[:] = model.wv.vectors / 2
    subword_start = _start_subwords(model, words, start, sizes) if subwords else start[:0]
    _run_epochs(model, texts)

    # Training drags all words one way, and blurs rare ones. So take that way out, and add the start back.
    centre = shares @ model.wv.vectors
    learned = unit(model.wv.vectors - centre) + start[: len(taught)]
    vectors = unit(np.vstack([learned, start[len(taught) :] @ _drift(start[: len(taught)], learned)]))
    buckets = (subword_start + (model.wv.vectors_ngrams - centre) / START_LENGTH) / 2 if subwords else subword_start
    return VectorTable.of(words, vectors.astype(np.float16), buckets.astype(np.float16), sizes)


def _starting_vectors(corpus_words: list[str], context: Context) -> tuple[list[str], Floats]:
    """The corpus's words, then the other common ones, each embedded by the sentence model as a text of its own."""
    embedder = MiniLM(context)
    common, common_vectors = general_words(embedder, context.language)
    vector_of = dict(zip(common, common_vectors, strict=True))
    new = [word for word in corpus_words if word not in vector_of]
    with stage("Embedding the corpus's words", len(new)) as advance:
        for first in range(0, len(new), CHUNK):
            step = new[first : first + CHUNK]
            vector_of.update(zip(step, embedder.embed(step), strict=True))
            advance(len(step))
    words = list(dict.fromkeys([*corpus_words, *common]))
    return words, np.array([vector_of[word] for word in words])


def _start_subwords(model: FastText, words: list[str], start: Floats, sizes: range) -> Floats:
    """Starts each n-gram at the mean of the words that have it, leaving every whole word's vector as it is."""
    buckets = [subword_buckets(word, sizes, BUCKETS) for word in words]
    lengths = np.array(list(map(len, buckets)))
    entries = np.ones(lengths.sum(), np.float32), list(chain.from_iterable(buckets)), np.cumsum([0, *lengths])
    has = csr_matrix(entries, (len(words), BUCKETS))
    means: Floats = has.T @ start / np.bincount(has.indices, minlength=BUCKETS).clip(1)[:, None].astype(np.float32)
    table, taught = model.wv, len(model.wv)
    table.vectors_ngrams[:] = START_LENGTH * means
    table.vectors_vocab[:] = table.vectors * (1 + lengths[:taught, None]) - has[:taught] @ table.vectors_ngrams
    return means


def _run_epochs(model: Word2Vec, texts: list[list[str]]) -> None:
    """Trains in a few steps, so that the work can be watched and stopped, with the rate falling to nothing."""
    texts = [text[: max(WORD_BUDGET // len(texts), 20)] for text in texts]
    schedule = texts * min(max(WORD_BUDGET // sum(map(len, texts)), 1), EPOCHS)
    steps = ceil(sum(map(len, schedule)) / WORDS_A_STEP)
    with stage("Training word vectors", steps) as advance:
        for step in range(steps):
            part = schedule[len(schedule) * step // steps : len(schedule) * (step + 1) // steps]
            first, last = RATE * (1 - step / steps), RATE * (1 - (step + 0.99) / steps)
            model.train(part, total_examples=max(len(part), 1), epochs=1, start_alpha=first, end_alpha=last)
            advance(1)


def _drift(start: Floats, learned: Floats) -> Floats:
    """The linear map nearest to what training did, to move the words that it never saw in the same way."""
    prior = np.eye(start.shape[1], dtype=np.float32)
    return np.linalg.solve(start.T @ start + prior, start.T @ learned + 2 * prior)
