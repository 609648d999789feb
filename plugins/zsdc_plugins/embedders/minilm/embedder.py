"""The plugin: converts its model once, and keeps the result in the user's cache."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import astuple
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from zsdc_plugins.embedders.minilm.published import Published
from zsdc_plugins.embedders.sentence_model import SentenceModel
from zsdc_plugins.embedders.user_cache import digest, kept
from zsdc_tui.sdk import Floats, ModelError

if TYPE_CHECKING:
    from zsdc_plugins.embedders.minilm.runtime import Encoder

FORMAT = 3  # Raise it with any change to the converted files or to the vectors that they give.
_loading = Lock()


class MiniLM(SentenceModel):
    name = "minilm"

    def embed(self, texts: Sequence[str]) -> Floats:
        return self._encoder().embed(texts, self._tokens)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._encoder().table.word_vectors(words)

    def _identify(self) -> str:
        model = Published.find(self._source)
        return digest([model.tokenizer, model.weights], (FORMAT, astuple(model.settings)))

    def _write(self, folder: Path) -> None:
        for file in self._folder().iterdir():
            shutil.copyfile(file, folder / file.name)

    def _folder(self) -> Path:
        return self._saved or kept(self.name, self._identity, self._convert)

    def _convert(self, folder: Path) -> None:
        from zsdc_plugins.embedders.minilm.convert import convert

        if self._identify() != self._identity:  # Another computer of a cluster may hold another version.
            raise ModelError(f"{self._source} differs from the model that the work began with.", "Use one version.")
        convert(Published.find(self._source), folder)

    def _encoder(self) -> Encoder:
        with _loading:
            return _load(self._folder(), self._identity)


@lru_cache(maxsize=2)
def _load(folder: Path, identity: str) -> Encoder:
    """Shared by a process's instances. `identity` tells apart two models saved in turn to one folder."""
    from zsdc_plugins.embedders.minilm.runtime import Encoder

    return Encoder(folder)
