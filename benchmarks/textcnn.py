"""Times TextCNN training beside a plain PyTorch loop of the same architecture, on the same batches.

python benchmarks/textcnn.py DOCUMENTS.jsonl VECTORS.bin

The rows need `text` and `label`. Both sides keep their word vectors fixed and run on the CPU.
"""

import argparse
import gzip
import json
from itertools import islice
from pathlib import Path
from time import perf_counter

import numpy as np
import torch
from torch import nn

from zsdc_plugins.classifiers.textcnn.network import FEATURES, FILTERS, WIDTHS, Documents
from zsdc_plugins.classifiers.textcnn.training import BATCH, DROPOUT, LEARNING_RATE, SMOOTHING, Trainer
from zsdc_plugins.word_index import WordIndex
from zsdc_tui.registry import registry
from zsdc_tui.sdk import Context, Examples


def plain_step(documents, examples):
    """The network as tutorials write it, with each batch padded only to its own longest document."""
    embedding = nn.Embedding.from_pretrained(documents.table)
    convolutions = nn.ModuleList(nn.Conv1d(embedding.embedding_dim, FILTERS, width) for width in WIDTHS)
    head = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(FEATURES, examples.class_count))
    optimiser = torch.optim.Adam([*convolutions.parameters(), *head.parameters()], LEARNING_RATE, fused=True)
    texts, labels = [torch.tensor(words) for words in documents.words], torch.tensor(examples.labels)

    def step(rows):
        padded = nn.utils.rnn.pad_sequence([texts[row] for row in rows], True, len(documents.table) - 1)
        vectors = embedding(padded).transpose(1, 2)
        logits = head(torch.cat([convolution(vectors).max(2).values.relu() for convolution in convolutions], 1))
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits, labels[rows], label_smoothing=SMOOTHING).backward()
        optimiser.step()

    return step


def read(file, vectors, count):
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, count)]
    tokenizer = registry().create("tokenizer", "simple", Context(), {})
    embedder = registry().create("embedder", "word2vec", Context(tokenizer=tokenizer), {"word2vec.vectors": vectors})
    index = WordIndex.of([tokens.words[:256] for tokens in tokenizer.tokenize([row["text"] for row in rows])])
    names, labels = np.unique([row["label"] for row in rows], return_inverse=True)
    documents = Documents.of(index, embedder.word_vectors(index.words), torch.device("cpu"))
    return documents, Examples(len(names), labels, np.ones(len(rows)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("vectors")
    parser.add_argument("--count", type=int, default=4000, help="documents in an epoch")
    args = parser.parse_args()
    documents, examples = read(args.documents, args.vectors, args.count)
    rng, size = np.random.default_rng(0), len(examples.labels)
    steps = {"plain PyTorch": plain_step(documents, examples), "zsdc": Trainer(documents, examples, rng).step}
    rates = dict.fromkeys(steps, 0.0)
    for _ in range(3):
        batches = np.array_split(rng.permutation(size), max(size // BATCH, 1))
        for name, step in steps.items():
            start = perf_counter()
            for rows in batches:
                step(rows)
            rates[name] = max(rates[name], size / (perf_counter() - start))
    for name, rate in rates.items():
        print(f"{name:14}{rate:8,.0f} documents a second{rate / rates['plain PyTorch']:6.1f}×")


if __name__ == "__main__":
    main()
