"""Times the first and a later start on a large word2vec file, beside gensim's load of the same file.

python benchmarks/word_vectors.py SCRATCH_FOLDER

It writes random vectors of the Google News file's size (3.6 GB), and needs as much again for the converted copy.
Each time is that of a new process, from its start to the vector of one text.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

DIMENSIONS = 300
ZSDC = """
import sys
from zsdc_tui.registry import registry
from zsdc_tui.sdk import Context
context = Context(tokenizer=registry().create("tokenizer", "simple", Context(), {}))
assert registry().create("embedder", "word2vec", context, {"word2vec.vectors": sys.argv[1]}).embed(["w7 w42"]).any()
"""
GENSIM = """
import sys
from gensim.models import KeyedVectors
assert KeyedVectors.load_word2vec_format(sys.argv[1], binary=True).get_mean_vector(["w7", "w42"]).any()
"""


def write_vectors(file, count):
    rows = [row.tobytes() for row in np.random.default_rng(0).normal(size=(1000, DIMENSIONS)).astype(np.float32)]
    with file.open("wb") as stream:
        stream.write(b"%d %d\n" % (count, DIMENSIONS))
        stream.writelines(b"w%d %s\n" % (word, rows[word % len(rows)]) for word in range(count))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--words", type=int, default=3_000_000)
    args = parser.parse_args()
    with TemporaryDirectory(dir=args.scratch) as folder:
        write_vectors(file := Path(folder, "vectors.bin"), args.words)
        print(f"{args.words:,} words, {file.stat().st_size / 1e9:.1f} GB")
        for name, script in {"gensim, every start": GENSIM, "zsdc, first start": ZSDC, "zsdc, later": ZSDC}.items():
            start = perf_counter()
            subprocess.run([sys.executable, "-c", script, file], env=os.environ | {"ZSDC_CACHE": folder}, check=True)
            print(f"{name:20}{perf_counter() - start:7.2f} s")


if __name__ == "__main__":
    main()
