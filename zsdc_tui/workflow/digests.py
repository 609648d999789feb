"""Short names for texts and for the inputs of a result."""

from collections.abc import Sequence

import numpy as np
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from zsdc_tui.store.documents import Digests


def digests_of(texts: Sequence[str]) -> Digests:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, texts)), np.uint64, len(texts))


def stamp_of(*inputs: object) -> str:
    """Differs when any input does."""
    parts = [xxh3_64_hexdigest(part.tobytes()) if isinstance(part, np.ndarray) else part for part in inputs]
    return xxh3_64_hexdigest(ascii(parts).encode())
