"""A user's vector file, converted once into a table in the cache folder."""

import re
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from zsdc_plugins.embedders.hub import fetch
from zsdc_plugins.embedders.user_cache import kept
from zsdc_tui.sdk import ModelError, stage

FORMAT = 1  # of the converted table
_ON_HUB = re.compile(r"hf://([^/]+/[^/]+)/(.+)")


def locate(name: str, option: str) -> Path:
    if on_hub := _ON_HUB.fullmatch(name):
        return fetch(on_hub[1], on_hub[2], option)
    if not (file := Path(name).expanduser()).is_file():
        raise ModelError(f"There is no vector file {name}.", f"Set {option} to a file, or to hf://OWNER/REPO/FILE.")
    return file


def version(file: Path) -> str:
    """Differs between files, and between states of one file, without reading any of it."""
    status = file.stat()
    return xxh3_64_hexdigest(ascii((FORMAT, str(file.resolve()), status.st_size, status.st_mtime_ns)).encode())


def converted(file: Path) -> Path:
    """The folder that holds the file's table."""

    def convert(folder: Path) -> None:
        with stage(f"Converting {file.name}, once"):
            from zsdc_plugins.embedders.word_vectors.formats import read_vectors

            read_vectors(file, folder).save(folder)

    return kept("word-vectors", version(file), convert)
