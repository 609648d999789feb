"""A sentence model as it was published: its files, its settings and its weights."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from zsdc_plugins.embedders import hub
from zsdc_tui.sdk import Floats, ModelError

OPTION = "minilm.model"
FAMILIES = ("bert", "camembert", "distilbert", "mpnet", "roberta", "xlm-roberta")
POOLINGS = {
    "mean": "mean", "mean_tokens": "mean", "mean_sqrt_len_tokens": "mean",
    "cls": "cls", "cls_token": "cls", "max": "max", "max_tokens": "max",
}  # fmt: skip
# Each family's names for its weights, and the short ones used here.
_RENAMES = (
    (r"^(bert|distilbert|mpnet|roberta)\.", ""),
    (r"^(encoder|transformer)\.(layer\.)?", ""),
    (r"attention\.(?:self\.|attn\.)?([qkv])(uery|ey|alue|_lin)?\.", r"\1."),
    (r"attention\.(output\.dense|attn\.o|out_lin)", "mix"),
    (r"attention\.(output\.)?LayerNorm|sa_layer_norm", "middle_norm"),
    (r"intermediate\.dense|ffn\.lin1", "up"),
    (r"output\.dense|ffn\.lin2", "down"),
    (r"output\.LayerNorm|output_layer_norm", "end_norm"),
    (r"gamma$", "weight"),
    (r"beta$", "bias"),
)


@dataclass(frozen=True)
class Settings:
    """All that decides a model's vectors, besides its weights and tokenizer."""

    layers: int
    heads: int
    epsilon: float
    first_position: int
    pooling: str
    prompt: str
    lower_case: bool


@dataclass(frozen=True)
class Published:
    settings: Settings
    tokenizer: Path
    weights: Path

    @classmethod
    def find(cls, source: str) -> "Published":
        """Fetches the weights last, so that a model that cannot be used is refused before a long download."""
        try:
            settings = _settings(source)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(f"The settings of {source} cannot be read: {error!r}.", "Fetch it again.") from error
        return cls(settings, _required(source, "tokenizer.json"), _required(source, "model.safetensors"))


class Weights:
    """Reads one tensor at a time, and maps the file no longer than that, to keep memory low."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with self._open() as tensors:
            self._names = {_shorten(name): name for name in tensors.keys()}  # noqa: SIM118

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Floats:
        with self._open() as tensors:
            return np.asarray(tensors.get_tensor(self._names[name]), np.float64)

    def blocks(self, name: str, size: int) -> Iterator[Floats]:
        """A large tensor, `size` rows at a time."""
        with self._open() as tensors:
            rows = tensors.get_slice(self._names[name]).get_shape()[0]
        for start in range(0, rows, size):
            with self._open() as tensors:
                yield np.asarray(tensors.get_slice(self._names[name])[start : min(start + size, rows)], np.float32)

    def _open(self) -> Any:
        from safetensors import safe_open

        return safe_open(self._file, "numpy")


def _shorten(name: str) -> str:
    for pattern, short in _RENAMES:
        name = re.sub(pattern, short, name)
    return name


def _settings(source: str) -> Settings:
    config = json.loads(hub.fetch(source, "config.json", OPTION).read_bytes())
    family = config.get("model_type")
    if family not in FAMILIES:
        raise _unsupported(source, f"its architecture is {family}, not one of {', '.join(FAMILIES)}")
    if (activation := config.get("hidden_act", config.get("activation"))) != "gelu":
        raise _unsupported(source, f"its activation is {activation}")
    if (positions := config.get("position_embedding_type", "absolute")) != "absolute":
        raise _unsupported(source, f"its positions are {positions}")
    modules = _optional(source, "modules.json")
    extras = _optional(source, "config_sentence_transformers.json") if modules else {}
    return Settings(
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=0 if family in ("bert", "distilbert") else config["pad_token_id"] + 1,
        pooling=_pooling(source, modules),
        prompt=extras.get("prompts", {}).get(extras.get("default_prompt_name"), ""),
        lower_case=bool(modules and _optional(source, "sentence_bert_config.json").get("do_lower_case")),
    )


def _pooling(source: str, modules: list[dict[str, str]]) -> str:
    modes = ["mean"]
    for module in modules:
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            config = json.loads(hub.fetch(source, f"{module['path']}/config.json", OPTION).read_bytes())
            modes = [key.removeprefix("pooling_mode_") for key in config if "pooling_mode_" in key and config[key]]
            modes = np.ravel(config.get("pooling_mode", modes)).tolist()
        elif kind not in ("Transformer", "Normalize"):
            raise _unsupported(source, f"it has a {kind} module")
    if len(modes) != 1 or modes[0] not in POOLINGS:
        raise _unsupported(source, f"its pooling is {' with '.join(modes)}")
    return POOLINGS[modes[0]]


def _optional(source: str, name: str) -> Any:
    file = hub.find(source, name, OPTION)
    return json.loads(file.read_bytes()) if file else {}


def _required(source: str, name: str) -> Path:
    if file := hub.find(source, name, OPTION):
        return file
    raise _unsupported(source, f"it has no {name}")


def _unsupported(source: str, reason: str) -> ModelError:
    return ModelError(
        f"minilm cannot run {source}: {reason}.",
        f"Use --embedder sentence-transformers --set sentence-transformers.model={source}",
    )
