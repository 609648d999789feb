"""Kim's (2014) network over fixed word vectors, arranged so that a CPU does a fraction of the usual work.

Documents lie end to end with no padding to a common length. Each distinct word of a batch meets the filters once.
And since max-pooling passes a gradient only to the window that won, the backward pass reads only those windows.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from zsdc_plugins.word_index import WordIndex
from zsdc_tui.sdk import Floats, Ints, checkpoint

WIDTHS = (3, 4, 5)
FILTERS = 100  # of each width
SPAN = max(WIDTHS)
FEATURES = len(WIDTHS) * FILTERS
INFERENCE_BATCH = 64


@dataclass(frozen=True)
class Batch:
    vectors: Tensor  # of the distinct words
    windows: Tensor  # positions × SPAN rows of `vectors`, reaching past both ends of each document
    starts: Tensor  # each document's first window


@dataclass(frozen=True)
class Documents:
    table: Tensor  # a vector for each word, then a row of zeros
    words: list[Ints]  # each document's rows of the table

    @classmethod
    def of(cls, index: WordIndex, vectors: Floats, device: torch.device) -> Self:
        table = torch.from_numpy(np.pad(vectors, ((0, 1), (0, 0)))).to(device, torch.float32)
        return cls(table, [index.numbers[start:end] for start, end in pairwise(index.starts)])

    @property
    def device(self) -> torch.device:
        return self.table.device

    def batch(self, rows: Ints) -> Batch:
        gap = np.full(SPAN - 1, len(self.table) - 1)
        line = np.concatenate([gap, *(part for row in rows for part in (self.words[row], gap))])
        starts = np.cumsum([0, *(len(self.words[row]) + len(gap) for row in rows[:-1])])
        distinct, places, first_windows = (
            torch.from_numpy(part).to(self.device) for part in (*np.unique(line, return_inverse=True), starts)
        )
        return Batch(self.table.index_select(0, distinct), places.unfold(0, SPAN, 1), first_windows)


class Network(nn.Module):
    def __init__(self, dimensions: int, class_count: int) -> None:
        super().__init__()
        # A slice for each place in each width's window: (3 + 4 + 5) × filters × dimensions.
        self.filters = nn.Parameter(torch.zeros(sum(WIDTHS), FILTERS, dimensions))
        self.filter_bias = nn.Parameter(torch.zeros(FEATURES))
        self.dense = nn.Parameter(torch.zeros(FEATURES, class_count))
        self.dense_bias = nn.Parameter(torch.zeros(class_count))

    def randomise(self, rng: Generator) -> None:
        self.filters.data.copy_(torch.from_numpy(rng.normal(0, 0.02, self.filters.shape)))

    def forward(self, batch: Batch, dropout: Tensor | float = 1.0) -> Tensor:
        pooled: Tensor = _ConvolveAndPool.apply(self.filters, batch)  # type: ignore[no-untyped-call]
        return (torch.relu(pooled + self.filter_bias) * dropout) @ self.dense + self.dense_bias

    @torch.no_grad()
    def logits(self, documents: Documents, rows: Ints) -> Tensor:
        parts = [self.dense[:0]]
        for start in range(0, len(rows), INFERENCE_BATCH):
            checkpoint()
            parts.append(self(documents.batch(rows[start : start + INFERENCE_BATCH])))
        return torch.cat(parts)


class _ConvolveAndPool(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, filters: Tensor, batch: Batch) -> Tensor:
        responses = (batch.vectors @ filters.flatten(0, 1).T).view(-1, FILTERS)  # a row for each word and slice
        pooled, winners = [], []
        for slices in torch.arange(len(filters), device=filters.device).split_with_sizes(WIDTHS):
            convolved = embedding_bag(batch.windows[:, : len(slices)] * len(filters) + slices, responses, mode="sum")
            peaks, windows = _max_by_document(convolved, batch.starts)
            pooled.append(peaks)
            winners.append(windows)
        context.batch, context.winners = batch, winners
        return torch.cat(pooled, 1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        batch = context.batch
        words, weights = [], []
        for width, winners, of_width in zip(WIDTHS, context.winners, gradient.T.chunk(len(WIDTHS)), strict=True):
            words.append(batch.windows.T[:width, winners.T].flatten(0, 1))
            weights.append(of_width.repeat(width, 1))
        summed = embedding_bag(torch.cat(words), batch.vectors, mode="sum", per_sample_weights=torch.cat(weights))
        return summed.view(sum(WIDTHS), FILTERS, -1), None


def _max_by_document(rows: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
    """Each column's highest value within each document's rows, and the row that has it."""
    peaks, _, _, winners = torch.embedding_bag(rows, torch.arange(len(rows), device=rows.device), starts, mode=2)
    return peaks, winners
