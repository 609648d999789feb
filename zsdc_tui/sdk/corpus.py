"""The documents that a plugin works on, with all that is derived from them computed on demand."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from zsdc_tui.sdk.protocols import Embedder, Tokenizer
from zsdc_tui.sdk.values import Floats, Tokens

if TYPE_CHECKING:
    from zsdc_tui.sdk.space import Space
    from zsdc_tui.sdk.terms import Terms

Arrays = dict[str, NDArray[Any]]


class Memo(Protocol):
    """Where a corpus keeps results between runs."""

    def get(self, name: str) -> Arrays | None: ...

    def put(self, name: str, arrays: Arrays) -> None: ...


class Corpus:
    """A bounded set of distinct texts: some tens of thousands at most. Treat what it returns as read-only."""

    def __init__(
        self,
        texts: Sequence[str],
        language: str,
        tokenizer: Tokenizer,
        embedder: Embedder,
        memo: Memo | None = None,
    ) -> None:
        self.texts = texts
        self.language = language
        self.tokenizer = tokenizer
        self.embedder = embedder
        self._memo = memo
        self._remembered: dict[str, tuple[str, Arrays]] = {}

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def tokens(self) -> list[Tokens]:
        return self.tokenizer.tokenize(self.texts)

    @cached_property
    def vectors(self) -> Floats:
        """A row of length 1 for each document, or of zeros where the embedder knows nothing in it."""
        return self.embed(self.texts)

    @cached_property
    def terms(self) -> Terms:
        """The TF-IDF matrix and its vocabulary."""
        from zsdc_tui.sdk.terms import Terms

        return Terms.of(self)

    @cached_property
    def space(self) -> Space:
        """The documents as points, by meaning and by wording, and their neighbour graph."""
        from zsdc_tui.sdk.space import Space

        return Space.of(self)

    def embed(self, strings: Sequence[str]) -> Floats:
        """Vectors for names, candidates or any other strings, comparable with `vectors`."""
        return self.embedder.embed(strings)

    def remember(self, name: str, compute: Callable[[], Arrays], inputs: object = "") -> Arrays:
        """`compute()`, kept with the project for as long as this corpus and `repr(inputs)` stay the same."""
        stamp = repr(inputs)
        if name in self._remembered and self._remembered[name][0] == stamp:
            return self._remembered[name][1]
        arrays = self._memo.get(name) if self._memo else None
        if arrays is None or str(arrays.pop("_inputs")) != stamp:
            arrays = compute()
            if self._memo:
                self._memo.put(name, {**arrays, "_inputs": np.array(stamp)})
        self._remembered[name] = stamp, arrays
        return arrays
