"""What is made from a model once and kept for all of a user's projects."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest, xxh3_128, xxh3_128_hexdigest

from zsdc_tui.sdk import StorageError


def kept(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder for `key`, which `make` fills if it is not there. It appears whole or not at all."""
    root = Path(os.environ.get("ZSDC_CACHE") or user_cache_path("zsdc", appauthor=False))
    folder = root / kind / xxh3_128_hexdigest(key.encode(errors="replace"))
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            (fresh := Path(scratch, "fresh")).mkdir()
            make(fresh)
            fresh.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # Otherwise another process made it first.
            raise StorageError(
                f"Cannot prepare {folder}: {error.strerror or error}.", "Set ZSDC_CACHE to a folder with free space."
            ) from error
    return folder


def digest(files: Sequence[Path], settings: object = "") -> str:
    """A hash of what the files hold and of `repr(settings)`. They are read again only after they change."""

    def make(folder: Path) -> None:
        hasher = xxh3_128()
        for path in files:
            with path.open("rb") as file:
                while block := file.read(2**20):
                    hasher.update(block)
        (folder / "digest").write_text(hasher.hexdigest())

    stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    contents = (kept("digests", repr(stamps), make) / "digest").read_text()
    return xxh3_64_hexdigest(f"{contents} {settings!r}".encode())
