"""What the embedders of pretrained sentence models have in common."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from zsdc_plugins.embedders import lexicon
from zsdc_tui.sdk import Context, Floats, ModelError

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class SentenceModel(ABC):
    """Holds only names and settings, so it can be sent to another process. The model is loaded on first use."""

    name: str

    def __init__(self, context: Context, model: str = "", tokens: int = 128) -> None:
        self._source = model or (MULTILINGUAL if context.multilingual else ENGLISH)
        self._tokens = tokens
        self._language = context.language
        self._saved: Path | None = None

    def fingerprint(self) -> str:
        return f"{self.name}-{self._identity}-{self._tokens}"

    @abstractmethod
    def embed(self, texts: Sequence[str]) -> Floats: ...

    def nearest_words(self, words: Sequence[str], count: int) -> list[list[tuple[str, float]]]:
        return lexicon.nearest_words(self, self._language, words, count)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._write(folder)
        (folder / f"{self.name}.json").write_text(json.dumps({"identity": self._identity, "tokens": self._tokens}))

    def load(self, folder: Path) -> None:
        try:
            saved = json.loads((folder / f"{self.name}.json").read_bytes())
            self._identity, self._tokens = str(saved["identity"]), int(saved["tokens"])
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise ModelError(f"{folder} holds no saved {self.name} model.", "Copy the whole model folder.") from error
        self._saved = folder.resolve()

    @cached_property
    def _identity(self) -> str:
        return self._identify()

    @abstractmethod
    def _identify(self) -> str:
        """A hash of the model's files, which are fetched if need be."""

    @abstractmethod
    def _write(self, folder: Path) -> None: ...


def well_formed(text: str) -> str:
    """The text without lone surrogates, which the models' tokenizers refuse."""
    return text.encode(errors="ignore").decode()
