"""Small numeric steps that several kinds of plugin share."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zsdc_tui.sdk.corpus import Arrays
from zsdc_tui.sdk.values import Floats


def unit(rows: Floats) -> Floats:
    """Rows scaled to length 1. Rows of zeros stay so."""
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


def softmax(rows: Floats) -> Floats:
    raised = np.exp(rows - rows.max(1, keepdims=True))
    shares: Floats = raised / raised.sum(1, keepdims=True)
    return shares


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
