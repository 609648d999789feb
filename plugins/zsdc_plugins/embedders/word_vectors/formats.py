"""Reads word2vec, GloVe and fastText files with gensim, telling them apart by content: ".bin" may be either."""

import gzip
import re
import shutil
import struct
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

from zsdc_plugins.embedders.word_vectors.table import VectorTable
from zsdc_tui.sdk import ModelError

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
GZIP_MAGIC = b"\x1f\x8b"
PICKLE_MAGIC = b"\x80"
_COUNTS = re.compile(rb"(?:\xef\xbb\xbf)?\d+ \d+ *\r?\n")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_DAMAGE = (
    ValueError,
    EOFError,
    gzip.BadGzipFile,
    TypeError,
    AssertionError,
    NotImplementedError,
    struct.error,
    zlib.error,
)


def read_vectors(file: Path, scratch: Path) -> VectorTable:
    """A gzipped file is unpacked under `scratch` first, since gensim silently misreads a gzipped fastText model."""
    try:
        if not _head(file).startswith(GZIP_MAGIC):
            return _read(file.absolute())
        with TemporaryDirectory(dir=scratch) as folder:
            with gzip.open(file) as packed, (plain := Path(folder, "vectors")).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            return _read(plain)
    except MemoryError:
        raise ModelError(
            f"There is not enough memory to convert {file}.", "Use a smaller file, such as a .vec in place of a .bin."
        ) from None
    except _DAMAGE as error:
        raise ModelError(
            f"{file} cannot be read as word vectors: {' '.join(str(error).split())[:200]}.",
            "Give a complete word2vec, GloVe or fastText file, plain or gzipped; unpack a .zip first.",
        ) from error


def _read(file: Path) -> VectorTable:
    head = _head(file)
    if head.startswith(FASTTEXT_MAGIC):
        model = load_facebook_vectors(str(file))
        sizes = range(model.min_n, model.max_n + 1)
        return VectorTable.of(model.index_to_key, model.vectors, model.vectors_ngrams, sizes)
    if head.startswith(PICKLE_MAGIC):
        raise ValueError("it is a pickle, which could run code; export it with gensim's save_word2vec_format")
    counted, binary = bool(_COUNTS.match(head)), bool(_NOT_TEXT.search(head))
    if not head.strip() or (binary and not counted):
        raise ValueError("it starts with neither a header nor a word and its numbers")
    model = KeyedVectors.load_word2vec_format(
        str(file),
        binary=binary,
        no_header=not counted,
        limit=None if counted else _filled_lines(file),
        encoding="utf-8-sig",
        unicode_errors="replace",  # the original word2vec tool cuts long words in the middle of a character
    )
    if not model.vectors.size or not np.isfinite(model.vectors.sum()):
        raise ValueError("it holds no numbers, or some that are not finite")
    # gensim pads its list with None where a file repeats a word.
    return VectorTable.of(model.index_to_key[: len(model.key_to_index)], model.vectors[: len(model.key_to_index)])


def _head(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(4096)
    except OSError as error:
        raise ValueError(error.strerror) from error


def _filled_lines(file: Path) -> int:
    with file.open("rb") as stream:
        return sum(not line.isspace() for line in stream)
