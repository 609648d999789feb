"""Times grouping and naming beside BERTopic, on the same vectors, both warmed up.

    python benchmarks/discover.py TEXTS.jsonl[.gz] [--documents 20000]

Rows hold English `text`, and may hold a `label` to score the groups against. BERTopic is left out if not installed.
"""

import argparse
import gzip
import json
import time
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from zsdc_tui.registry import registry
from zsdc_tui.sdk import Context, Corpus

ROUNDS = 3  # the fastest counts, so the first is the warm-up


def create(kind, name):
    tokenizer = registry().create("tokenizer", "simple", Context(), {})
    return registry().create(kind, name, Context(tokenizer=tokenizer), {})


def with_zsdc(texts, vectors, embedder):
    """All that follows the vectors: tokens, terms, the neighbour graph, groups and names."""
    corpus, rng = Corpus(texts, "en", create("tokenizer", "simple"), embedder), np.random.default_rng(0)
    corpus.vectors = vectors
    groups = create("clusterer", "graph").cluster(corpus, None, rng)
    namings = create("labeler", "concepts").name(corpus, groups, rng)
    return groups, [naming.names[0].text for naming in namings]


def with_bertopic(texts, vectors, _embedder):
    """Its defaults, with outliers given to the nearest topic so that every document has a group."""
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder

    model = BERTopic(embedding_model=BaseEmbedder())
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    return topics, [model.get_topic(topic)[0][0] for topic in sorted(set(topics))]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--documents", type=int, default=20_000)
    args = parser.parse_args()
    with (gzip.open if args.file.suffix == ".gz" else open)(args.file, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in islice(lines, args.documents)]
    texts, labels = [row["text"] for row in rows], [row.get("label") for row in rows]
    embedder = create("embedder", "minilm")
    vectors = embedder.embed(texts)

    tools = {"zsdc": with_zsdc} | ({"BERTopic": with_bertopic} if find_spec("bertopic") else {})
    for tool, run in tools.items():
        seconds = np.inf
        for _ in range(ROUNDS):
            start = time.perf_counter()
            groups, names = run(texts, vectors, embedder)
            seconds = min(seconds, time.perf_counter() - start)
        score = "" if None in labels else f", AMI {adjusted_mutual_info_score(labels, groups):.3f}"
        print(f"{tool}: {len(texts):,} documents in {seconds:.1f} s, {len(names)} groups{score}")
        print(f"  {', '.join(names[:20])}", flush=True)


if __name__ == "__main__":
    main()
