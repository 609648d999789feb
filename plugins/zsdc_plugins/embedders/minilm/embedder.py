"""The plugin: chooses a model, converts it once, and loads it on first use."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from dataclasses import astuple
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from zsdc_plugins.embedders import lexicon
from zsdc_plugins.embedders.minilm.published import Published
from zsdc_plugins.embedders.user_cache import digest, kept
from zsdc_tui.sdk import Context, Floats, ModelError

if TYPE_CHECKING:
    from zsdc_plugins.embedders.minilm.runtime import Encoder

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FORMAT = 1  # Raise it with any change to the converted files or to the vectors that they give.
_loading = Lock()


def default_model(context: Context) -> str:
    return MULTILINGUAL if context.multilingual else ENGLISH


class MiniLM:
    """Holds only names and settings, so it can be sent to another process."""

    def __init__(self, context: Context, model: str = "", tokens: int = 128) -> None:
        self._source = model or default_model(context)
        self._tokens = tokens
        self._language = context.language
        self._saved: Path | None = None

    def fingerprint(self) -> str:
        return f"minilm-{self._identity}-{self._tokens}"

    def embed(self, texts: Sequence[str]) -> Floats:
        return self._encoder().embed(texts, self._tokens)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._encoder().table.word_vectors(words)

    def nearest_words(self, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        return lexicon.nearest_words(self, self._language, words, count)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for file in self._folder().iterdir():
            shutil.copyfile(file, folder / file.name)
        (folder / "minilm.json").write_text(json.dumps({"identity": self._identity, "tokens": self._tokens}))

    def load(self, folder: Path) -> None:
        try:
            saved = json.loads((folder / "minilm.json").read_bytes())
            self._identity, self._tokens = str(saved["identity"]), int(saved["tokens"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ModelError(f"{folder} holds no saved minilm model.", "Copy the whole model folder.") from error
        self._saved = folder.resolve()

    @cached_property
    def _identity(self) -> str:
        return _identify(Published.find(self._source))

    def _folder(self) -> Path:
        return self._saved or kept("minilm", self._identity, self._convert)

    def _convert(self, folder: Path) -> None:
        from zsdc_plugins.embedders.minilm.convert import convert

        model = Published.find(self._source)
        if _identify(model) != self._identity:
            raise ModelError(f"{self._source} differs from the model that the work began with.", "Use one version.")
        convert(model, folder)

    def _encoder(self) -> Encoder:
        with _loading:
            return _load(self._folder(), self._identity)


def _identify(model: Published) -> str:
    return digest([model.tokenizer, model.weights], (FORMAT, astuple(model.settings)))


@lru_cache(maxsize=2)
def _load(folder: Path, identity: str) -> Encoder:
    """Shared by a process's instances. `identity` tells apart two models saved in turn to one folder."""
    from zsdc_plugins.embedders.minilm.runtime import Encoder

    return Encoder(folder)
