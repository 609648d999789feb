"""Times `minilm` beside fastembed in int8, and holds both against sentence-transformers.

    python benchmarks/embedder.py TEXTS.jsonl[.gz] [--multilingual]

Needs the `torch` extra and fastembed.
"""

import argparse
import gzip
import json
import os
import shutil
import time
from itertools import islice
from pathlib import Path

import numpy as np

from zsdc_plugins.embedders import hub
from zsdc_plugins.embedders.minilm import MiniLM
from zsdc_plugins.embedders.sentence_model import ENGLISH, MULTILINGUAL
from zsdc_plugins.embedders.user_cache import kept
from zsdc_tui.sdk import Context

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
PEER_FILE = "onnx/model_quantized.onnx"
COMPARED = 100


def reference(model):
    from sentence_transformers import SentenceTransformer

    loaded = SentenceTransformer(model, device="cpu")
    loaded.max_seq_length = 128
    return loaded


def export_multilingual(folder):
    """Makes the peer's file the usual way: PyTorch's exporter, then onnxruntime's dynamic quantisation."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class Encoder(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(MULTILINGUAL, attn_implementation="eager")

        def forward(self, input_ids, attention_mask):
            return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state

    names, exact = ["input_ids", "attention_mask"], folder / "float.onnx"
    example = torch.tensor([[0, 5, 2], [0, 2, 1]]), torch.tensor([[1, 1, 1], [1, 1, 0]])
    axes = {name: {0: "texts", 1: "length"} for name in names}
    torch.onnx.export(Encoder().eval(), example, exact, input_names=names, dynamic_axes=axes, dynamo=False)
    (folder / "onnx").mkdir()
    quantize_dynamic(exact, folder / PEER_FILE, per_channel=True)
    exact.unlink()
    for name in ("config.json", "tokenizer.json", "special_tokens_map.json"):
        shutil.copyfile(hub.fetch(MULTILINGUAL, name, "minilm.model"), folder / name)
    config = json.loads(hub.fetch(MULTILINGUAL, "tokenizer_config.json", "minilm.model").read_bytes())
    (folder / "tokenizer_config.json").write_text(json.dumps(config))


def peer(multilingual):
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType
    from huggingface_hub import snapshot_download

    published = "Xenova/all-MiniLM-L6-v2"
    if multilingual:
        folder = kept("benchmarks", MULTILINGUAL, export_multilingual)
    else:
        folder = Path(snapshot_download(published, allow_patterns=["*.json", PEER_FILE]))
    TextEmbedding.add_custom_model("peer", PoolingType.MEAN, True, ModelSource(hf=published), 384, PEER_FILE)
    model = TextEmbedding("peer", specific_model_path=str(folder))
    model.model.tokenizer.enable_truncation(128)  # The same work for both.
    return lambda texts: np.array(list(model.embed(texts, batch_size=16)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with a `text` key")
    parser.add_argument("--multilingual", action="store_true")
    parser.add_argument("--count", type=int, default=2048)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with (gzip.open if args.file.suffix == ".gz" else open)(args.file, "rb") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, args.count)]

    embedders = {"minilm": MiniLM(Context(multilingual=args.multilingual)).embed, "fastembed": peer(args.multilingual)}
    vectors = {name: embed(texts[:COMPARED]) for name, embed in embedders.items()}
    rates = dict.fromkeys(embedders, 0.0)
    for _ in range(args.rounds):
        for name, embed in embedders.items():
            started = time.perf_counter()
            embed(texts)
            rates[name] = max(rates[name], len(texts) / (time.perf_counter() - started))
    exact = reference(MULTILINGUAL if args.multilingual else ENGLISH).encode(
        texts[:COMPARED], normalize_embeddings=True
    )
    for name, rate in rates.items():
        cosine = (vectors[name] * exact).sum(1).mean()
        print(f"{name:10} {rate:6.0f} texts/s  {rate / rates['fastembed']:.2f} times fastembed  cosine {cosine:.4f}")


if __name__ == "__main__":
    main()
