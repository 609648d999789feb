"""Turns a published model into the folder that an `Encoder` runs."""

import json
from pathlib import Path

import numpy as np

from zsdc_plugins.embedders.hub import gist
from zsdc_plugins.embedders.minilm.graph import Graph, probe
from zsdc_plugins.embedders.minilm.pieces import write_tokenizer
from zsdc_plugins.embedders.minilm.published import Published, Weights
from zsdc_plugins.embedders.minilm.runtime import TokenTable
from zsdc_tui.sdk import Floats, ModelError, ZsdcError, stage

SAMPLE_LENGTHS = (1, 1, 2, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 126) * 3
ROWS_A_BLOCK = 8192


def convert(model: Published, folder: Path) -> None:
    try:
        with stage("Preparing the model", model.settings.layers + 1) as advance:
            weights = Weights(model.weights)
            _write_tokenizer(model, folder)
            _write_table(weights, model.settings.first_position, folder)
            advance(1)
            graph = Graph(model.settings, weights, _samples(TokenTable(folder)))
            for layer in range(model.settings.layers):
                graph.add_layer(layer)
                advance(1)
            (folder / "encoder.onnx").write_bytes(graph.finish())
            (folder / "probe.onnx").write_bytes(probe())
    except (ZsdcError, OSError, MemoryError):
        raise
    except Exception as error:  # tokenizers has no class of errors of its own.
        raise ModelError(
            f"The model in {model.weights.parent} is damaged or incomplete ({gist(error)}).", "Fetch it again."
        ) from error


def _write_tokenizer(model: Published, folder: Path) -> None:
    reading = {
        "marks": write_tokenizer(model.tokenizer, folder),
        "prompt": model.settings.prompt,
        "lower_case": model.settings.lower_case,
    }
    (folder / "reading.json").write_text(json.dumps(reading))


def _write_table(weights: Weights, first_position: int, folder: Path) -> None:
    rows, steps = [], []
    for block in weights.blocks("embeddings.word_embeddings.weight", ROWS_A_BLOCK):
        steps.append(np.maximum(np.abs(block).max(1, keepdims=True), 1e-12) / 127)
        rows.append(np.rint(block / steps[-1]).astype(np.int8))
    np.save(folder / "rows.npy", np.concatenate(rows))
    np.save(folder / "steps.npy", np.concatenate(steps))
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    if (types := "embeddings.token_type_embeddings.weight") in weights:
        positions = positions + weights[types][0]
    np.save(folder / "positions.npy", positions.astype(np.float32))


def _samples(table: TokenTable) -> list[Floats]:
    """Random texts, which drive a model to the same extremes as real ones in any language.

    They are in double precision, so that every computer arrives at the same scales.
    """
    rng = np.random.RandomState(0)  # Unlike a Generator's, its numbers never change with numpy's version.
    marks = np.concatenate(table.split(list(".......,-:'()?!0123456789")))
    texts = []
    for length in SAMPLE_LENGTHS:
        pieces = rng.randint(table.size, size=min(length, table.longest - 2))
        pieces = np.where(rng.random(len(pieces)) < 0.15, rng.choice(marks, len(pieces)), pieces)
        texts.append(table.inputs([pieces.tolist()])[0].astype(np.float64))
    return texts
