"""Trains the network, stopping early by its loss on held-out examples."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from math import ceil, inf

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import cross_entropy

from zsdc_plugins.classifiers.textcnn.network import FEATURES, Documents, Network
from zsdc_tui.sdk import Examples, Ints, stage

BATCH = 50
DROPOUT = 0.5
LEARNING_RATE = 2e-3
SMOOTHING = 0.2  # many labels are a selector's guesses, which should not be learned by heart
FEWEST_STEPS = 20  # in an epoch: a small training set is gone through several times
PATIENCE = 2  # epochs
LEAST_GAIN = 0.01  # of the held-out loss


def train(documents: Documents, examples: Examples, epochs: int, rng: Generator) -> Network:
    trainer = Trainer(documents, examples, rng)
    held = _hold_out(examples, rng)
    taught = np.setdiff1d(np.arange(len(examples.labels)), held)
    batches, steps = _batches(taught, rng), max(ceil(len(taught) / BATCH), FEWEST_STEPS)
    best, best_loss, stalled = trainer.network, inf, 0
    for epoch in range(epochs):
        with stage(f"Training the TextCNN, epoch {epoch + 1}", steps) as advance:
            for rows in islice(batches, steps):
                trainer.step(rows)
                advance(1)
        if len(held):
            loss = float(trainer.loss(trainer.network.logits(documents, held), held))
            stalled = 0 if loss < best_loss - LEAST_GAIN else stalled + 1
            if loss < best_loss:
                best, best_loss = deepcopy(trainer.network), loss
            if stalled == PATIENCE:
                break
    return best


class Trainer:
    """A new network and its optimiser. All randomness is drawn from `rng`, none from PyTorch's global state."""

    def __init__(self, documents: Documents, examples: Examples, rng: Generator) -> None:
        self._documents = documents
        self._rng = rng
        self._labels = torch.tensor(examples.labels, dtype=torch.int64, device=documents.device)
        self._weights = torch.tensor(examples.weights / examples.weights.mean(), device=documents.device).float()
        self.network = Network(documents.table.shape[1], examples.class_count).to(documents.device)
        self.network.randomise(rng)
        self._optimiser = torch.optim.Adam(self.network.parameters(), LEARNING_RATE, fused=True)

    def step(self, rows: Ints) -> None:
        kept = torch.from_numpy(self._rng.random((len(rows), FEATURES), np.float32) >= DROPOUT)
        logits = self.network(self._documents.batch(rows), kept.to(self._documents.device) / (1 - DROPOUT))
        self._optimiser.zero_grad()
        self.loss(logits, rows).backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()

    def loss(self, logits: Tensor, rows: Ints) -> Tensor:
        index = torch.from_numpy(rows)
        losses = cross_entropy(logits, self._labels[index], reduction="none", label_smoothing=SMOOTHING)
        return (losses * self._weights[index]).mean()


def _hold_out(examples: Examples, rng: Generator) -> Ints:
    """A tenth of each class, rounded down, taking pseudo-labels before decisions, which are too few to spare."""
    order = rng.permutation(len(examples.labels))
    order = order[np.argsort(examples.weights[order], kind="stable")]
    by_class = [order[examples.labels[order] == label] for label in range(examples.class_count)]
    return np.concatenate([rows[: len(rows) // 10] for rows in by_class])


def _batches(rows: Ints, rng: Generator) -> Iterator[Ints]:
    while True:
        yield from np.array_split(rng.permutation(rows), ceil(len(rows) / BATCH))
