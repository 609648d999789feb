"""The folder beside a project, for all that can be rebuilt. A file is swapped in whole, and dropped if damaged."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
from xxhash import xxh3_64_hexdigest

from zsdc_tui.sdk import Arrays, StorageError

_ABANDONED_AFTER_SECONDS = 3600


class Cache:
    """Named sets of arrays. With no folder they stay in memory, and so leave nothing behind."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._memory: dict[str, Arrays] = {}

    def get(self, name: str, *only: str) -> Arrays | None:
        """All the arrays under the name, or `only` some. None if they are missing or damaged."""
        if self.folder is None:
            return dict(self._memory[name]) if name in self._memory else None
        try:
            with (self.folder / f"{name}.npz").open("rb") as file, np.load(file, allow_pickle=False) as archive:
                return {key: archive[key] for key in only or archive.files}
        except MemoryError:
            raise
        except Exception:  # damage shows as many kinds of error; the zip's checksums see that it shows
            return None

    def put(self, name: str, arrays: Arrays) -> None:
        if self.folder is None:
            self._memory[name] = arrays
            return
        path = self.folder / f"{name}.npz"
        draft = path.with_name(f"{uuid4().hex}.draft")
        try:
            with self._writing():
                path.parent.mkdir(parents=True, exist_ok=True)
                _sweep(path.parent)
                with draft.open("wb") as file:
                    np.savez(file, allow_pickle=False, **arrays)
                draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()

    def get_folder(self, name: str) -> Path | None:
        """A folder that `put_folder` made, if it is still as it was written."""
        record = self.get(name)
        if self.folder and record and str(record["checksum"]) == _checksum(self.folder / name):
            return self.folder / name
        return None

    def put_folder(self, name: str, write: Callable[[Path], None]) -> None:
        if self.folder:
            with self._writing():
                shutil.rmtree(self.folder / name, ignore_errors=True)
                (self.folder / name).mkdir(parents=True, exist_ok=True)
                write(self.folder / name)
            self.put(name, {"checksum": np.array(_checksum(self.folder / name))})

    def names(self, group: str) -> list[str]:
        """The names that begin with "group/"."""
        if self.folder is None:
            return sorted(name for name in self._memory if name.startswith(f"{group}/"))
        return sorted(f"{group}/{path.stem}" for path in (self.folder / group).glob("*.npz"))

    def changed_at(self, name: str) -> object:
        """A value that changes when any process replaces the arrays."""
        if self.folder is None:
            return id(self._memory.get(name))
        with suppress(OSError):
            status = (self.folder / f"{name}.npz").stat()
            return status.st_ino, status.st_mtime_ns
        return None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"Cannot write to {self.folder}: {error.strerror}.", "The project is whole.") from error


class CorpusMemo:
    """What plugins remember about one corpus. Another corpus's results under the same name are replaced."""

    def __init__(self, cache: Cache, stamp: str) -> None:
        self._cache = cache
        self._stamp = stamp

    def get(self, name: str) -> Arrays | None:
        arrays = self._cache.get(_file_name(name))
        return arrays if arrays and str(arrays.pop("_corpus")) == self._stamp else None

    def put(self, name: str, arrays: Arrays) -> None:
        self._cache.put(_file_name(name), {**arrays, "_corpus": np.array(self._stamp)})


def _file_name(name: str) -> str:
    return "corpus/" + "".join(c if c.isalnum() or c == "-" else f"_{ord(c):x}" for c in name)


def _checksum(folder: Path) -> str:
    return "".join(xxh3_64_hexdigest(path.read_bytes()) for path in sorted(folder.rglob("*")) if path.is_file())


def _sweep(folder: Path) -> None:
    """Removes drafts that a killed process left."""
    for draft in folder.glob("*.draft"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
