"""Holds plugins to their contracts, so that a wrong result is an error that names the plugin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from zsdc_tui.registry import blame
from zsdc_tui.sdk import Embedder, Floats, Tokenizer, Tokens, stage
from zsdc_tui.sdk.checks import check_tokens, check_vectors
from zsdc_tui.store.vectors import Vectors
from zsdc_tui.workflow.chunks import run_chunks, split
from zsdc_tui.workflow.digests import digests_of

TEXTS_A_CHUNK = 1024
_ABILITIES = ("word_vectors", "nearest_words", "save", "load")


@dataclass(frozen=True)
class GuardedTokenizer:
    name: str
    plugin: Tokenizer

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        with blame("tokenizer", self.name):
            return check_tokens(self.plugin.tokenize(texts), len(texts))


class GuardedEmbedder:
    """An embedder, with its abilities, that works in chunks and keeps their vectors in `store` if given one."""

    def __init__(self, name: str, plugin: Embedder, store: Vectors | None = None) -> None:
        self.name = name
        self.plugin = plugin
        self._store = store
        for ability in _ABILITIES:
            if hasattr(plugin, ability):
                setattr(self, ability, getattr(plugin, ability))

    def without_store(self) -> "GuardedEmbedder":
        return GuardedEmbedder(self.name, self.plugin)

    def fingerprint(self) -> str:
        with blame("embedder", self.name):
            return str(self.plugin.fingerprint())

    def embed(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return self.embed([" "])[:0]
        # Going by digest fixes which texts share a batch, whatever order they came in.
        digests, first, places = np.unique(digests_of(texts), return_index=True, return_inverse=True)
        vectors, found = self._store.get(digests) if self._store else (None, np.zeros(len(digests), bool))
        if parts := split(np.flatnonzero(~found), TEXTS_A_CHUNK):
            chunks = ([texts[i] for i in first[part]] for part in parts)
            with stage("Embedding", int((~found).sum())) as advance:
                for part, rows in zip(parts, run_chunks(self.without_store()._embed_chunk, chunks), strict=True):
                    if vectors is None:
                        vectors = np.zeros((len(digests), rows.shape[1]), np.float32)
                    with blame("embedder", self.name):
                        vectors[part] = rows
                    if self._store:
                        self._store.put(digests[part], rows)
                    advance(len(part))
        assert vectors is not None
        return vectors[places]

    def _embed_chunk(self, texts: list[str]) -> Floats:
        with blame("embedder", self.name):
            return check_vectors(self.plugin.embed(texts), len(texts))
