"""A linear model of words that learns a transformer's verdicts, and gives them a hundred times as fast."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from unicodedata import category, normalize

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from zsdc_tui.sdk import Floats, Ints, checkpoint
from zsdc_tui.sdk.numerics import softmax
from zsdc_tui.workflow.chunks import split

CHARACTERS = 1000  # read of each text
_BITS = 22
_MOST_WEIGHTS = 12_000_000
_RIDGE = 0.3
_MIX = np.uint32(2654435761)
_UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x30FF), (0x3400, 0x9FFF))  # Thai and Lao, kana, ideographs
_SPLIT, _LETTER, _ALONE = 0, 1, 2


@dataclass(frozen=True)
class Student:
    columns: Ints  # by hash: the feature's column, or -1
    idf: Floats
    weights: Floats
    bias: Floats

    @classmethod
    def taught(cls, texts: Sequence[str], probabilities: Floats) -> "Student":
        hashed = sp.vstack([_hashed(part) for part in split(texts, 1024)], format="csr")
        hashed.sum_duplicates()
        spread = np.bincount(hashed.indices, minlength=1 << _BITS)
        known = np.flatnonzero(spread >= 2)
        known = known[np.argsort(-spread[known], kind="stable")[: _MOST_WEIGHTS // probabilities.shape[1]]]
        columns = np.full(1 << _BITS, -1, np.int32)
        columns[known] = np.arange(len(known))
        idf = np.log(1 + len(texts) / spread[known]).astype(np.float32)
        rows = _weighted(hashed, columns, idf)

        # A tenth is held out to set the temperature, then joins in.
        held = np.arange(len(texts)) % 10 == 0
        weights = _ridge(rows[~held], probabilities[~held], None)
        sharpness, bias = _calibration(rows[held] @ weights, probabilities[held])
        return cls(columns, idf, sharpness * _ridge(rows, probabilities, weights), bias)

    def predict(self, texts: Sequence[str]) -> Floats:
        hashed = _hashed(texts)
        return softmax(_weighted(hashed, self.columns, self.idf) @ self.weights + self.bias)


def _weighted(hashed: sp.csr_matrix, columns: Ints, idf: Floats) -> sp.csr_matrix:
    """Present-or-absent features, weighed by rarity, in rows of length 1."""
    found = columns[hashed.indices]
    kept = found >= 0
    starts = np.r_[0, np.cumsum(kept, dtype=np.int32)][hashed.indptr]
    rows = sp.csr_matrix((np.ones(starts[-1], np.float32), found[kept], starts), shape=(hashed.shape[0], len(idf)))
    rows.sum_duplicates()
    rows.data = idf[rows.indices] ** 2
    rows.data = np.sqrt(rows.data / np.repeat(rows @ np.ones(len(idf), np.float32), np.diff(rows.indptr)))
    return rows


def _hashed(texts: Sequence[str]) -> sp.csr_matrix:
    """Hashes of each word and pair of words, where a character of an unspaced script counts as a word.

    It works on all the texts' code points at once, as a Python loop over words would take most of the run.
    """
    openings = [text[:CHARACTERS] for text in texts]
    points = np.frombuffer(" ".join(["", *openings, ""]).encode("utf-16-le"), np.uint16)
    sizes = [len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2 for text in openings]
    folded, roles = _alphabet()
    role = roles.take(points)
    joined = (role[:-1] == _LETTER) & (role[1:] == _LETTER)
    starts = np.flatnonzero((role[1:] != _SPLIT) & ~joined) + 1

    # A polynomial hash of each run: characters are weighed by position, and the start's weight is divided out.
    powers, inverses = _powers(1 << len(points).bit_length())
    words = np.add.reduceat(folded.take(points) * powers[: len(points)], starts, dtype=np.uint32) * inverses[starts]
    words ^= words >> 15
    first = np.searchsorted(starts, np.cumsum([1, *(size + 1 for size in sizes)]))
    following = np.append(words[1:], np.uint32(0))[: len(words)]
    following[first[first > 0] - 1] = 0
    features = np.stack([words * _MIX, (words * _MIX + following + np.uint32(1)) * _MIX], 1).ravel() >> (32 - _BITS)
    ones = np.ones(len(features), np.float32)
    return sp.csr_matrix((ones, features.astype(np.int32), 2 * first), shape=(len(texts), 1 << _BITS))


@cache
def _alphabet() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """By UTF-16 unit: its plain lower-case form (0 if it splits words), and its role."""
    folded, roles = np.zeros(1 << 16, np.uint32), np.zeros(1 << 16, np.uint8)
    for point in range(1 << 16):
        if category(chr(point))[0] in "LMN":
            folded[point] = ord(normalize("NFKC", chr(point)).lower()[0])
            roles[point] = _LETTER
    for low, high in _UNSPACED:
        roles[(roles == _LETTER) & (folded >= low) & (folded <= high)] = _ALONE
    return folded, roles


@cache
def _powers(count: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    base = 16777619
    forward, backward = (np.full(count, b, np.uint32).cumprod(dtype=np.uint32) for b in (base, pow(base, -1, 1 << 32)))
    return forward, backward


def _ridge(rows: sp.csr_matrix, targets: Floats, start: Floats | None) -> Floats:
    """Least squares for all classes at once, by conjugate gradients. Small classes weigh more."""
    best = targets.argmax(1)
    weight = np.bincount(best)[best] ** -0.5
    weight = (weight / weight.mean()).astype(np.float32)[:, None]

    def apply(direction: Floats) -> Any:
        return rows.T @ (weight * (rows @ direction)) + _RIDGE * direction

    solution = np.zeros((rows.shape[1], targets.shape[1]), np.float32) if start is None else start.copy()
    residual = rows.T @ (weight * targets) - apply(solution)
    direction, error = residual.copy(), np.einsum("ij,ij->j", residual, residual)
    for _ in range(16 if start is None else 8):
        checkpoint()
        moved = apply(direction)
        step = error / (np.einsum("ij,ij->j", direction, moved) + 1e-20)
        solution += step * direction
        residual -= step * moved
        error, earlier = np.einsum("ij,ij->j", residual, residual), error
        direction = residual + error / (earlier + 1e-20) * direction
    return solution


def _calibration(scores: Floats, probabilities: Floats) -> tuple[np.float32, Floats]:
    """The sharpness and class biases with which the scores best match the teacher's probabilities."""

    def fitted(sharpness: np.float32) -> tuple[float, np.float32, Floats]:
        bias = np.zeros(scores.shape[1], np.float32)
        for _ in range(5):
            bias += np.log((probabilities.sum(0) + 1) / (softmax(sharpness * scores + bias).sum(0) + 1))
        return -float((probabilities * np.log(softmax(sharpness * scores + bias) + 1e-9)).sum()), sharpness, bias

    return min(map(fitted, np.geomspace(2, 40, 16, dtype=np.float32)), key=lambda trial: trial[0])[1:]
