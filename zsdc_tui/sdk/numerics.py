"""Small numeric steps that several kinds of plugin share."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zsdc_tui.sdk.corpus import Arrays
from zsdc_tui.sdk.progress import checkpoint
from zsdc_tui.sdk.values import Floats, Ints


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1. Rows of zeros stay so."""
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


def softmax(rows: Floats) -> Floats:
    raised = np.exp(rows - rows.max(1, keepdims=True))
    shares: Floats = raised / raised.sum(1, keepdims=True)
    return shares


def ranks_within(groups: Ints, keys: Floats) -> Ints:
    """For each item, how many of its group have a lower key, or the same key and an earlier place."""
    order = np.lexsort((keys, groups))
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def principal_axes(rows: Floats, count: int) -> Floats:
    """As columns, the `count` directions in which `rows` spread most from the origin, strongest first."""
    axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))[1]
    return axes[:, ::-1][:, :count].astype(np.float32)


def nearest(queries: Floats, rows: Floats, count: int) -> Ints:
    """For each query, the `count` rows with which it has the largest dot products, largest first."""
    # Rows are dealt into bins. The best rows lie in the bins with the best maxima, so only those are ranked.
    bins = max(count, int(np.sqrt(count * len(rows))))
    depth = -(-len(rows) // bins)
    block = np.full((256, depth * bins), -np.inf, np.float32)
    found = np.empty((len(queries), count), np.int32)
    for start in range(0, len(queries), len(block)):
        checkpoint()
        part = queries[start : start + len(block)]
        products = block[: len(part)]
        np.matmul(part, rows.T, out=products[:, : len(rows)])
        best_bins = np.argpartition(products.reshape(-1, depth, bins).max(1), -count)[:, -count:]
        inside = (best_bins[:, :, None] + bins * np.arange(depth)).reshape(len(part), -1)
        best = np.argsort(-np.take_along_axis(products, inside, 1))[:, :count]
        found[start : start + len(part)] = np.take_along_axis(inside, best, 1)
    return found


def pack_strings(strings: Sequence[str]) -> NDArray[np.uint8]:
    """Strings as an array that can be saved without pickle, and without padding each to the longest."""
    return np.frombuffer(json.dumps(list(strings)).encode(), np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    strings: list[str] = json.loads(packed.tobytes())
    return strings


def pack_sparse(name: str, matrix: Any) -> Arrays:
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, "shape": np.array(matrix.shape)}
    return {f"{name}_{part}": array for part, array in parts.items()}


def unpack_sparse(name: str, arrays: Arrays) -> Any:
    from scipy.sparse import csr_matrix

    data, indices, indptr, shape = (arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr", "shape"))
    return csr_matrix((data, indices, indptr), shape=tuple(shape))
