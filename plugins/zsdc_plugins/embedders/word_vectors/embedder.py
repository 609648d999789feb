"""A text's vector as the mean of its words' vectors."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from xxhash import xxh3_64_hexdigest

from zsdc_plugins.embedders.word_vectors import vector_file
from zsdc_plugins.embedders.word_vectors.table import VectorTable
from zsdc_plugins.word_index import WordIndex, telling_words
from zsdc_tui.sdk import Context, Floats, PluginError
from zsdc_tui.sdk.numerics import unit

VERSION_FILE = "version.txt"
LONGEST_HALF = 8


class Word2Vec:
    """Vectors come from the file `vectors`, or else from `fit`. Those given to `load` replace either."""

    name = "word2vec"
    subwords = False

    def __init__(self, context: Context, vectors: str) -> None:
        if context.tokenizer is None:
            raise PluginError(f"The embedder {self.name} needs a tokenizer.")
        self._context = context
        self._tokenizer = context.tokenizer
        self._file_name = vectors
        self._trained: VectorTable | None = None
        self._loaded_from: Path | None = None
        self._version = ""

    def __getstate__(self) -> dict[str, object]:
        """Another process maps the table again, rather than being sent gigabytes."""
        return {name: value for name, value in vars(self).items() if name != "_table"}

    def fingerprint(self) -> str:
        tokenizer = getattr(self._tokenizer, "name", type(self._tokenizer).__name__)
        return f"{self.name}-{tokenizer}-{self._context.language}-{self._vectors_version()}"

    def embed(self, texts: Sequence[str]) -> Floats:
        index = WordIndex.of(list(map(telling_words, self._tokenizer.tokenize(texts))))
        occurrences = np.ones(len(index.numbers), np.float32), index.numbers, index.starts
        return unit(csr_matrix(occurrences, (len(texts), len(index.words))) @ self.word_vectors(index.words))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        vectors = self._table.lookup(words)
        if self._context.language == "ja":
            for index in np.flatnonzero(~vectors.any(1)).tolist():
                vectors[index] = self._compound(words[index])
        return vectors

    def nearest_words(self, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        return self._table.nearest(self.word_vectors(words), count)

    def needs_fit(self) -> bool:
        return not (self._file_name or self._version)

    def fit(self, texts: Sequence[str]) -> None:
        from zsdc_plugins.embedders.word_vectors.skip_gram import train

        self._table = self._trained = train(self._tokenizer.tokenize(texts), self._context, self.subwords)
        self._version = xxh3_64_hexdigest(self._trained.vectors.data)

    def save(self, folder: Path) -> None:
        self._table.save(folder)
        (folder / VERSION_FILE).write_text(self._vectors_version(), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self._version = (folder / VERSION_FILE).read_text(encoding="utf-8")
        self._loaded_from, self._trained = folder, None
        vars(self).pop("_table", None)

    def _compound(self, word: str) -> Floats | float:
        """The mean of two known halves: Sudachi keeps 科学技術 whole, where most vectors have 科学 and 技術."""
        if not word.isascii():
            for cut in range(min(len(word) - 1, LONGEST_HALF), 1, -1):
                if (halves := self._table.lookup([word[:cut], word[cut:]])).any(1).all():
                    mean: Floats = halves.mean(0)
                    return mean
        return 0.0

    def _vectors_version(self) -> str:
        if self._version or self.needs_fit():
            return self._version or "unfitted"
        return vector_file.version(self._file)

    @cached_property
    def _file(self) -> Path:
        return vector_file.locate(self._file_name, f"{self.name}.vectors")

    @cached_property
    def _table(self) -> VectorTable:
        if self.needs_fit():
            raise PluginError(f"The embedder {self.name} has no vectors yet.", f"Fit it, or set {self.name}.vectors.")
        table = self._trained or VectorTable.open(self._loaded_from or vector_file.converted(self._file))
        return table if self.subwords else replace(table, subwords=table.subwords[:0])


class FastText(Word2Vec):
    """Also gives an unseen word a vector, from its character n-grams. Of files, only fastText's .bin holds those."""

    name = "fasttext"
    subwords = True
