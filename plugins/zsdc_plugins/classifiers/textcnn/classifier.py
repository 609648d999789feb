"""Turns documents into the network's input, and keeps the trained network."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from zsdc_plugins.classifiers.textcnn.network import Documents, Network
from zsdc_plugins.classifiers.textcnn.training import train
from zsdc_plugins.word_index import WordIndex, word_embedder
from zsdc_tui.sdk import Context, Corpus, Examples, Floats

FILE = "textcnn.npz"
VECTOR_LENGTH = 4.0  # on average, so that one learning rate suits every embedder
SHARPNESS = 2.0  # smoothed labels and dropout leave the network far less sure than it is right


class TextCnn:
    """Word vectors stay fixed, as in Kim's CNN-static, so words that no training document had still count."""

    _network: Network

    def __init__(self, context: Context, epochs: int, words: int) -> None:
        self._epochs = epochs
        self._words = words
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._scale = 1.0

    def fit(self, corpus: Corpus, examples: Examples, rng: Generator) -> None:
        index, vectors = self._read(corpus)
        lengths = np.linalg.norm(vectors, axis=1)
        self._scale = VECTOR_LENGTH / float(lengths[lengths > 0].mean()) if lengths.any() else 1.0
        documents = Documents.of(index, vectors * self._scale, self._device)
        self._network = train(documents, examples.balanced(), self._epochs, rng)

    def predict(self, corpus: Corpus) -> Floats:
        index, vectors = self._read(corpus)
        documents = Documents.of(index, vectors * self._scale, self._device)
        return (SHARPNESS * self._network.logits(documents, np.arange(len(corpus)))).softmax(1).cpu().numpy()

    def save(self, folder: Path) -> None:
        weights = {name: tensor.cpu().numpy() for name, tensor in self._network.state_dict().items()}
        np.savez(folder / FILE, allow_pickle=False, scale=self._scale, words=self._words, **weights)

    def load(self, folder: Path) -> None:
        with np.load(folder / FILE) as arrays:
            self._scale, self._words = float(arrays["scale"]), int(arrays["words"])
            self._network = Network(arrays["filters"].shape[-1], len(arrays["dense_bias"])).to(self._device)
            self._network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in self._network.state_dict()})

    def _read(self, corpus: Corpus) -> tuple[WordIndex, Floats]:
        embedder = word_embedder(corpus, "classifier textcnn")
        index = WordIndex.of([tokens.words[: self._words] for tokens in corpus.tokens])
        return index, embedder.word_vectors(index.words)
