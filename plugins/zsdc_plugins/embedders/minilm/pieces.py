"""A model's tokenizer, kept in the form that loads fastest."""

import json
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

Split = Callable[[list[str]], list[list[int]]]
# The one recipe that SentencePiece follows too. For a vocabulary of 250,000, it loads far faster in far less memory.
_SENTENCEPIECE = ("Precompiled", ["WhitespaceSplit", "Metaspace"])


class Marks(NamedTuple):
    """The pieces that stand for no text."""

    opening: int
    closing: int
    unknown: int | None


def write_tokenizer(published: Path, folder: Path) -> Marks:
    recipe = json.loads(published.read_bytes()) | {"padding": None, "truncation": None}
    model, steps = recipe["model"], (recipe["pre_tokenizer"] or {}).get("pretokenizers", [])
    kinds = (recipe["normalizer"] or {}).get("type"), [step["type"] for step in steps]
    if "unk_id" in model and kinds == _SENTENCEPIECE:
        (folder / "tokenizer.model").write_bytes(_as_sentencepiece(recipe))
    else:
        (folder / "tokenizer.json").write_text(json.dumps(recipe, ensure_ascii=False), encoding="utf-8")
    unknown = model["unk_id"] if "unk_id" in model else model["vocab"].get(model.get("unk_token"))
    # An empty text shows the marks around every text, and needs no vocabulary.
    bare = recipe | {"model": {"type": "WordLevel", "vocab": {"": 0}, "unk_token": ""}, "added_tokens": []}
    opening, closing = _compile(json.dumps(bare)).encode("").ids
    return Marks(opening, closing, unknown)


def read_tokenizer(folder: Path) -> Split:
    if (file := folder / "tokenizer.model").exists():
        from sentencepiece import SentencePieceProcessor

        split: Split = SentencePieceProcessor(model_proto=file.read_bytes()).encode
        return split
    tokenizer = _compile((folder / "tokenizer.json").read_text(encoding="utf-8"))
    encode = getattr(tokenizer, "encode_batch_fast", tokenizer.encode_batch)
    return lambda texts: [encoding.ids for encoding in encode(texts, add_special_tokens=False)]


def _compile(recipe: str) -> Any:
    from tokenizers import Tokenizer

    # tokenizers 1.0 added this step, and the torch extra holds it below 1.0.
    tokenizer = Tokenizer.from_str(recipe)
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _as_sentencepiece(recipe: dict[str, Any]) -> bytes:
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    model, kind = ModelProto(), ModelProto.SentencePiece
    kinds = {added["id"]: kind.CONTROL for added in recipe["added_tokens"] if added["special"]}
    kinds[recipe["model"]["unk_id"]] = kind.UNKNOWN
    for number, (piece, score) in enumerate(recipe["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(number, kind.NORMAL))
    model.normalizer_spec.precompiled_charsmap = b64decode(recipe["normalizer"]["precompiled_charsmap"])
    return bytes(model.SerializeToString())
