"""Vectors kept by text and by exact model, a file for each chunk, so that an interrupted run resumes."""

import numpy as np
from xxhash import xxh3_64_hexdigest

from zsdc_tui.sdk import Bools, Floats
from zsdc_tui.store.cache import Cache
from zsdc_tui.store.documents import Digests


class Vectors:
    def __init__(self, cache: Cache, fingerprint: str) -> None:
        self._cache = cache
        self._group = f"vectors/{xxh3_64_hexdigest(fingerprint.encode())}"
        self._contents: dict[str, Digests] = {}

    def get(self, digests: Digests) -> tuple[Floats | None, Bools]:
        """For sorted, distinct digests: a row each (None if no text is known), and which rows were found."""
        rows, found = None, np.zeros(len(digests), bool)
        for name in self._cache.names(self._group):
            if name not in self._contents and (chunk := self._cache.get(name, "digests")):
                self._contents[name] = chunk["digests"]
            held = self._contents.get(name, digests[:0])
            places = np.minimum(np.searchsorted(digests, held), len(digests) - 1)
            wanted = (digests[places] == held) & ~found[places]
            if wanted.any() and (chunk := self._cache.get(name, "vectors")):
                if rows is None:
                    rows = np.zeros((len(digests), chunk["vectors"].shape[1]), np.float32)
                rows[places[wanted]] = chunk["vectors"][wanted]
                found[places[wanted]] = True
        return rows, found

    def put(self, digests: Digests, vectors: Floats) -> None:
        self._cache.put(f"{self._group}/{xxh3_64_hexdigest(digests.data)}", {"digests": digests, "vectors": vectors})
