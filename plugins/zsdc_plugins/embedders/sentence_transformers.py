"""Any sentence model, run by sentence-transformers on PyTorch."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from zsdc_plugins.embedders import hub
from zsdc_plugins.embedders.sentence_model import SentenceModel, well_formed
from zsdc_plugins.embedders.user_cache import digest
from zsdc_tui.sdk import Floats, ModelError, checkpoint, stage
from zsdc_tui.sdk.numerics import unit

OPTION = "sentence-transformers.model"
BATCH = 64
CHARACTERS_A_TOKEN = 32  # more than real text takes, and it keeps a huge text cheap
# Fetched beforehand, to show progress, and because offline the library does without some of them in silence.
FILES = (
    "modules.json", "config.json", "config_sentence_transformers.json", "sentence_bert_config.json",
    "tokenizer_config.json", "tokenizer.json", "model.safetensors",
)  # fmt: skip
_in_use = Lock()  # PyTorch already takes every core, and a model's tokenizer is not safe to share.


class SentenceTransformers(SentenceModel):
    name = "sentence-transformers"

    def embed(self, texts: Sequence[str]) -> Floats:
        heads = [well_formed(text[: CHARACTERS_A_TOKEN * self._tokens]).strip() for text in texts]
        order = sorted((row for row, head in enumerate(heads) if head), key=lambda row: -len(heads[row]))
        with self._model() as (model, width):
            vectors = np.zeros((len(texts), width), np.float32)
            for start in range(0, len(order), BATCH):
                checkpoint()
                rows = order[start : start + BATCH]
                vectors[rows] = model.encode([heads[row] for row in rows], batch_size=BATCH, show_progress_bar=False)
        return unit(vectors)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """The mean of each word's pieces in a transformer's token table. Other models are quick enough to run."""
        with self._model() as (model, _):
            if words and (transformer := model.transformers_model) is not None:
                table = transformer.get_input_embeddings().weight.detach().float().cpu().numpy()
                vectors = np.zeros((len(words), table.shape[1]), np.float32)
                split = model.tokenizer(list(map(well_formed, words)), add_special_tokens=False, truncation=True)
                meaningless = {model.tokenizer.unk_token_id, model.tokenizer.convert_tokens_to_ids("▁")}
                for row, pieces in enumerate(split["input_ids"]):
                    if known := [piece for piece in pieces if piece not in meaningless]:
                        vectors[row] = table[known].mean(0)
                return vectors
        return self.embed(words)

    def _identify(self) -> str:
        if Path(self._source).is_dir():
            files = [file for kind in ("json", "safetensors") for file in Path(self._source).rglob(f"*.{kind}")]
            return digest(sorted(files))
        # A hub file lies in a folder named after its commit.
        return digest([], (self._source, _fetch(self._source)[0].parent.name))

    def _write(self, folder: Path) -> None:
        with self._model() as (model, _):
            model.save(str(folder), create_model_card=False, safe_serialization=True)

    @contextmanager
    def _model(self) -> Iterator[tuple[Any, int]]:
        with _in_use:
            yield _load(str(self._saved or self._source), self._tokens, self._identity)


def _fetch(source: str) -> list[Path]:
    files = [file for name in FILES if (file := hub.find(source, name, OPTION))]
    if not files:
        raise ModelError(f"{source} holds no sentence model.", f"Check {OPTION}.")
    return files


@lru_cache(maxsize=2)
def _load(source: str, tokens: int, identity: str) -> tuple[Any, int]:
    """The model and its width. `identity` tells apart two models saved in turn to one folder."""
    first = _fetch(source)[0]
    with stage("Loading the model"):
        try:
            if first.name == "modules.json":
                _refuse_foreign_code(first)
            model = _open(source)
            if model.transformers_model is not None:
                model.max_seq_length = min(tokens, model.max_seq_length or tokens)
            return model, len(model.encode("a", show_progress_bar=False))
        except Exception as error:  # Each of the libraries below it has errors of its own.
            raise ModelError(f"{source} cannot be loaded ({hub.gist(error)}).", f"Check {OPTION}.") from error


def _refuse_foreign_code(modules: Path) -> None:
    for module in json.loads(modules.read_bytes()):
        if not module["type"].startswith("sentence_transformers."):
            raise ValueError(f"it would run code of its own, {module['type']}")


def _open(source: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    hub.stop_telemetry()
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        return SentenceTransformer(source, local_files_only=True, model_kwargs={"use_safetensors": True})
    except (OSError, TypeError, ValueError):  # It needs more files than the usual ones.
        return SentenceTransformer(source, model_kwargs={"use_safetensors": True})
