"""Word vectors as plain arrays, which open at once however large they are: even the word lookup is memory-mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from zsdc_tui.sdk import Floats, Ints, StorageError, stage
from zsdc_tui.sdk.numerics import unit

ROWS_A_SCAN = 16_384


@dataclass(frozen=True)
class VectorTable:
    vectors: Floats
    spellings: NDArray[np.uint8]  # every word in UTF-8, end to end
    starts: Ints
    hashes: Ints  # of the words, in ascending order
    hashed_rows: Ints  # the row for each hash
    subwords: Floats  # fastText's buckets of character n-grams; no rows for other vectors
    subword_sizes: Ints

    @classmethod
    def of(cls, words: Sequence[str], vectors: Floats, subwords: Floats | None = None, sizes: range = range(0)) -> Self:
        spellings = [_utf8(word) for word in words]
        hashes = _hashes(words)
        order = np.argsort(hashes, kind="stable")
        return cls(
            vectors,
            np.frombuffer(b"".join(spellings), np.uint8),
            np.cumsum([0, *map(len, spellings)]),
            hashes[order],
            order,
            vectors[:0] if subwords is None else subwords,
            np.array(sizes, np.int64),
        )

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            return cls(*(np.asarray(np.load(folder / f"{part.name}.npy", mmap_mode="r")) for part in fields(cls)))
        except (OSError, ValueError, EOFError) as error:
            raise StorageError(
                f"The word vectors in {folder} are damaged: {error}.", "Delete that folder and make it again."
            ) from error

    def save(self, folder: Path) -> None:
        for part in fields(self):
            np.save(folder / f"{part.name}.npy", getattr(self, part.name), allow_pickle=False)

    def word(self, row: int) -> str:
        return self.spellings[self.starts[row] : self.starts[row + 1]].tobytes().decode(errors="replace")

    def rows(self, words: Sequence[str]) -> Ints:
        """The row of each word as written, else in another case, else without a possessive; -1 if there is none."""
        rows = np.full(len(words), -1)
        for spell in (str, str.lower, str.capitalize, _without_possessive):
            missing = np.flatnonzero(rows < 0)
            hashes = _hashes([spell(words[index]) for index in missing.tolist()])
            places = np.searchsorted(self.hashes, hashes) % len(self.hashes)
            rows[missing] = np.where(self.hashes[places] == hashes, self.hashed_rows[places], -1)
        return rows

    def lookup(self, words: Sequence[str]) -> Floats:
        """A row for each word. An unseen word gets the mean of its subwords, or zeros if there are none."""
        rows = self.rows(words)
        found = self.vectors[rows].astype(np.float32, copy=False)
        found[rows < 0] = 0
        if len(self.subwords):
            for index in np.flatnonzero(rows < 0).tolist():
                if buckets := subword_buckets(words[index], self.subword_sizes.tolist(), len(self.subwords)):
                    found[index] = self.subwords[buckets].mean(0, np.float32)
        return found

    def nearest(self, queries: Floats, count: int) -> list[list[tuple[str, float]]]:
        """For each vector, the words of highest cosine, by one pass over the table."""
        queries = unit(queries)
        rows, cosines = np.empty((len(queries), 0), np.int64), np.empty((len(queries), 0), np.float32)
        with stage("Finding the nearest words", len(self.vectors)) as advance:
            for start in range(0, len(self.vectors), ROWS_A_SCAN):
                scanned = queries @ unit(self.vectors[start : start + ROWS_A_SCAN].astype(np.float32)).T
                best = np.argpartition(scanned, -min(count, scanned.shape[1]), axis=1)[:, -count:]
                rows = np.hstack([rows, start + best])
                cosines = np.hstack([cosines, np.take_along_axis(scanned, best, 1)])
                advance(scanned.shape[1])
        order = np.lexsort((rows, -cosines))[:, :count]
        return [
            [(self.word(rows[query, place]), float(cosines[query, place])) for place in places] if vector.any() else []
            for query, (places, vector) in enumerate(zip(order, queries, strict=True))
        ]


def subword_buckets(word: str, sizes: Sequence[int], bucket_count: int) -> list[int]:
    """fastText's hashes of a word's n-grams. gensim has them too, but takes a second to import."""
    letters = [_utf8(letter) for letter in f"<{word}>"]
    longest = max(sizes, default=0)
    buckets = []
    for start in range(len(letters)):
        code = 2166136261
        for size, letter in enumerate(letters[start : start + longest], 1):
            for byte in letter:
                # FNV-1a, except that fastText reads its bytes as signed.
                code = (code ^ (byte if byte < 128 else byte - 256)) * 16777619 & 0xFFFFFFFF
            if size in sizes and (size > 1 or 0 < start < len(letters) - 1):
                buckets.append(code % bucket_count)
    return buckets


def _without_possessive(word: str) -> str:
    return word.lower().removesuffix("'s").removesuffix("’s")


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def _hashes(words: Sequence[str]) -> Ints:
    return np.fromiter(map(xxh3_64_intdigest, map(_utf8, words)), np.uint64, len(words))
