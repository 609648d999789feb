"""Runs a converted model."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zsdc_plugins.embedders.hub import gist
from zsdc_plugins.embedders.minilm.pieces import read_tokenizer
from zsdc_plugins.embedders.sentence_model import well_formed
from zsdc_plugins.threads import in_threads
from zsdc_tui.sdk import Floats, ModelError
from zsdc_tui.sdk.numerics import unit

TOKENS_A_BATCH = 320  # so few that a batch stays in a core's cache
# How many characters are tokenized for each piece wanted: the second only if the first gave too few.
NEAR, FAR = 6, 256


class TokenTable:
    """A model's word pieces and their vectors."""

    def __init__(self, folder: Path) -> None:
        self._rows, self._steps, self._positions = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ("rows", "steps", "positions")
        )
        self.size, self.width = self._rows.shape
        self.longest = len(self._positions)
        reading = json.loads((folder / "reading.json").read_bytes())
        self._opening, self._closing, self._unknown = reading["marks"]
        self._prompt, self._lower_case = reading["prompt"], reading["lower_case"]
        self._split = read_tokenizer(folder)

    def split(self, texts: Sequence[str]) -> list[list[int]]:
        return self._split([well_formed(text.lower() if self._lower_case else text) for text in texts])

    def read(self, texts: Sequence[str], tokens: int) -> list[list[int]]:
        """The first pieces of each text, or none if the model knows nothing in it."""
        room = min(tokens, self.longest) - 2
        pieces = self.split([text[: NEAR * room].strip() for text in texts])
        # The last few pieces may come from a word that was cut.
        short = [row for row, text in enumerate(texts) if len(text) > NEAR * room and len(pieces[row]) < room + 8]
        for row, more in zip(short, self.split([texts[row][: FAR * room].strip() for row in short]), strict=True):
            pieces[row] = more
        (prompt,) = self.split([self._prompt.strip()])
        return [(prompt + text)[:room] if text.count(self._unknown) < len(text) else [] for text in pieces]

    def inputs(self, texts: Sequence[Sequence[int]]) -> Floats:
        """What the encoder takes, for texts of one length."""
        pieces = np.array([[self._opening, *text, self._closing] for text in texts])
        vectors: Floats = self._rows[pieces] * self._steps[pieces]
        vectors += self._positions[: pieces.shape[1]]
        return vectors

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """The mean of each word's pieces."""
        vectors = np.zeros((len(words), self.width), np.float32)
        # SentencePiece puts a lone word-start mark before most Japanese words, as it does before any rare letter.
        rare = self.split(["\N{LINEAR B SYLLABLE B008 A}"])[0]
        meaningless = {self._unknown, *(rare if self._unknown in rare else ())}
        known = [[piece for piece in word if piece not in meaningless] for word in self.split(words)]
        for rows in _batches(known, 4096):
            pieces = np.array([known[row] for row in rows])
            vectors[rows] = (self._rows[pieces] * self._steps[pieces]).mean(1)
        return vectors


class Encoder:
    """May be called from several threads."""

    def __init__(self, folder: Path) -> None:
        try:
            self.table = TokenTable(folder)
            self._session = _open_encoder(folder)
        except Exception as error:  # The libraries have no common class of errors.
            raise ModelError(
                f"The model in {folder} cannot be loaded ({gist(error)}).",
                "Delete that folder, and make it again with the command that made it.",
            ) from error

    def embed(self, texts: Sequence[str], tokens: int) -> Floats:
        pieces = self.table.read(texts, tokens)
        vectors = np.zeros((len(texts), self.table.width), np.float32)

        def run(rows: list[int]) -> None:
            (vectors[rows],) = self._session.run(None, {"tokens": self.table.inputs([pieces[row] for row in rows])})

        in_threads(run, _batches(pieces, TOKENS_A_BATCH))
        return unit(vectors)


def _batches(texts: Sequence[Sequence[int]], tokens: int) -> list[list[int]]:
    """Rows of texts of one length, so that none is padded. Empty texts are left out."""
    by_length = defaultdict(list)
    for row, text in enumerate(texts):
        by_length[len(text)].append(row)
    by_length.pop(0, None)
    batches = []
    for length, rows in sorted(by_length.items(), reverse=True):
        count = min(len(rows), max(1, round(len(rows) * (length + 2) / tokens)))
        batches += [rows[start::count] for start in range(count)]
    return batches


def _open_encoder(folder: Path) -> Any:
    # Without VNNI, x86 overflows when it multiplies unsigned by signed bytes. Making both unsigned is exact, but
    # halves the speed, so it is done only where a product of the largest bytes comes out wrong.
    largest = np.full((16, 64), 255, np.uint8)
    (sums,) = _open_session(folder / "probe.onnx", unsigned=False).run(None, {"bytes": largest})
    return _open_session(folder / "encoder.onnx", unsigned=bool((sums != 64 * 255 * 127).any()))


def _open_session(graph: Path, unsigned: bool) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is on by default, and this is read on import.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A batch for each core is faster than all cores on one batch.
    options.log_severity_level = 4
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
    slower = ["SkipLayerNormFusion"]  # The fused operator takes several times as long as its two parts.
    return onnxruntime.InferenceSession(
        graph.read_bytes(), options, ["CPUExecutionProvider"], disabled_optimizers=slower
    )
