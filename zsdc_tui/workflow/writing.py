"""Writes files and folders whole or not at all, and never over something that should stay."""

import errno
import gzip
import json
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from zsdc_tui.registry import blame, registry
from zsdc_tui.sdk import Context, Dataset, InputError, OptionValue, Plugin, PluginError, StorageError

_LISTING = ".zsdc-files"  # marks a folder as one that zsdc wrote, and may therefore replace
_SCRATCH = ".zsdc-partial-"
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM, errno.EIO)


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    notes: list[str]


def exporter_for(path: Path, format: str | None) -> Plugin:
    """The exporter so named, or else the one for the path's extension."""
    exporters = registry().plugins("exporter")
    name = path.name.lower().removesuffix(".gz")
    if format:
        named = [plugin for plugin in exporters if plugin.name.replace("-", "") == format.lower().replace("-", "")]
        found = named or [plugin for plugin in exporters if f".{format.lower()}" in plugin.extensions]
        plugin = found[0] if found else registry().find("exporter", format)
    else:
        name = "/" if os.path.isdir(path) else name if Path(name).suffix else ".jsonl"  # noqa: PTH112 (never raises)
        fits = [(len(e), plugin) for plugin in exporters for e in plugin.extensions if name.endswith(e.lower())]
        if not fits:
            known = " ".join(dict.fromkeys(e for plugin in exporters for e in plugin.extensions if e != "/"))
            raise InputError(f"No exporter knows the extension of {path}.", f"Use one of {known}, or give --format.")
        plugin = max(fits, key=lambda fit: fit[0])[1]
    if reason := registry().missing(plugin):
        raise PluginError(f"The exporter {plugin.name} {reason}")
    return plugin


def check_output(path: Path, plugin: Plugin | None, inputs: Iterable[Path]) -> None:
    """Raises unless the exporter may write at `path`. With no exporter, the output is a folder such as a model's."""
    _check(path, plugin is None or "/" in plugin.extensions, inputs)


def _check(path: Path, as_folder: bool, inputs: Iterable[Path]) -> None:
    with _storing(path):
        if _is_stream(path):
            if as_folder:
                raise InputError(f"A folder cannot be written to {path}.", "Give -o a folder's name.")
            return
        target = path.resolve()
        if path.suffix.lower() == ".zsdc" or (target.is_file() and _is_database(target)):
            raise InputError(f"{path} names a project or another database.", "Choose another name for the output.")
        if target.exists():
            for given in (given.resolve() for given in map(Path, inputs) if given.exists()):
                if target.samefile(given) or target in given.parents or given in target.parents:
                    raise InputError(f"Writing {path} would overwrite an input.", "Choose another name for the output.")
            if target.is_dir() != as_folder:
                kinds = ("a file", "a folder") if as_folder else ("a folder", "a file")
                raise InputError(f"{path} is {kinds[0]}, and the output is {kinds[1]}.", "Choose another name.")
            if as_folder and not _is_ours(target):
                raise InputError(f"{path} holds files that zsdc did not write.", "Choose a new or empty folder.")
        if not target.parent.is_dir():
            raise StorageError(f"The folder {path.parent} does not exist.", "Create it, or write somewhere else.")
        if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise StorageError(f"{path} cannot be written: it or its folder is read-only.", "Write somewhere else.")


def _is_stream(path: Path) -> bool:
    """Whether the path is stdout, a pipe or a device, which is written to and never replaced."""
    return str(path) in ("-", "/dev/stdout") or (path.exists() and not path.is_file() and not path.is_dir())


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _files(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if not path.is_dir() and path.name not in (_LISTING, ".DS_Store"))
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _is_ours(folder: Path) -> bool:
    try:
        listed = json.loads((folder / _LISTING).read_bytes())
    except (FileNotFoundError, ValueError):
        return not any(folder.iterdir())
    return all(name in listed for name in _files(folder))


def write_dataset(
    dataset: Dataset,
    path: Path,
    plugin: Plugin,
    context: Context,
    settings: Mapping[str, OptionValue],
    inputs: Iterable[Path] = (),
) -> Written:
    """Writes the dataset at `path`, or to stdout for "-". A split's files and side files spare `inputs` too."""
    inputs = list(inputs)
    check_output(path, plugin, inputs)
    exporter = registry().create("exporter", plugin.name, context, settings)
    stream, as_folder = _is_stream(path), "/" in plugin.extensions
    packed = path.suffix.lower() == ".gz" and not as_folder
    name = Path(path.stem if packed else path.resolve().name if as_folder else path.name)
    parts = {name.name: dataset}
    if dataset.test is not None and not as_folder:
        if stream:
            raise InputError("A split is two files, so it needs a name.", "Give one with -o.")
        parts = {f"{name.stem}.train{name.suffix}": replace(dataset, test=None)}
        parts[f"{name.stem}.test{name.suffix}"] = dataset.test
    notes: list[str] = []
    with _scratch(path, None if stream else path.resolve().parent) as scratch:
        (folder := scratch / "new").mkdir()
        for part, rows in parts.items():
            with blame("exporter", plugin.name), _storing(path, _DISK_ERRORS):
                said = exporter.write(rows, folder / part)
                notes += [said] if isinstance(said, str) else map(str, said or ())
            if not (folder / part).exists():
                raise PluginError(f"The exporter {plugin.name} wrote nothing at the path that it was given.")
        made = [_gzip(folder / part, path.suffix) if packed else folder / part for part in parts]
        made += sorted(set(folder.iterdir()) - set(made))
        if stream:
            _pour(made[0], path)
            return Written([], notes if len(made) == 1 else ["Side files are written only beside a named file."])
        targets = [path if as_folder and new.name in parts else path.parent / new.name for new in made]
        for new, target in zip(made, targets, strict=True):
            _check(target, new.is_dir(), inputs)
            _seal(new)
        for new, target in zip(made, targets, strict=True):
            _move(new, target.resolve(), scratch)
    return Written(targets, list(dict.fromkeys(notes)))


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yields a path at which to make a file or a folder. It takes the place of `path` if the block succeeds."""
    target = path.resolve()
    with _scratch(path, target.parent) as scratch:
        (scratch / "new").mkdir()
        yield (new := scratch / "new" / target.name)
        _check(path, new.is_dir(), ())
        _seal(new)
        _move(new, target, scratch)


@contextmanager
def _storing(path: Path, only: tuple[int, ...] = ()) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (only and error.errno not in only):
            raise
        remedy = "Make room, or write somewhere else." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        raise StorageError(f"{path} cannot be written: {error.strerror or error}.", remedy) from None


@contextmanager
def _scratch(path: Path, beside: Path | None) -> Iterator[Path]:
    for left in beside.glob(f"{_SCRATCH}*") if beside else ():  # by a run that was killed
        with suppress(OSError):
            if left.stat().st_mtime < time.time() - 24 * 3600:
                shutil.rmtree(left)
    with _storing(path), TemporaryDirectory(prefix=_SCRATCH, dir=beside, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _gzip(path: Path, suffix: str) -> Path:
    packed = path.with_name(path.name + suffix)
    with path.open("rb") as plain, packed.open("wb") as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as out:
        shutil.copyfileobj(plain, out)
    path.unlink()
    return packed


def _pour(new: Path, stream: Path) -> None:
    with new.open("rb") as file:
        if str(stream) in ("-", "/dev/stdout"):
            sys.stdout.flush()
            shutil.copyfileobj(file, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        else:
            with stream.open("wb") as out:
                shutil.copyfileobj(file, out)


def _seal(new: Path) -> None:
    """Gets every byte onto the disk, so that a full one shows before anything is replaced."""
    if new.is_dir():
        (new / _LISTING).write_text(json.dumps(_files(new)), encoding="utf-8")
    for path in (new, *new.rglob("*")):
        if path.is_file():
            with path.open("r+b" if os.name == "nt" else "rb") as file:
                os.fsync(file.fileno())


def _move(new: Path, target: Path, scratch: Path) -> None:
    if target.exists():
        shutil.copymode(target, new)  # what was private stays so
    old = target.rename(scratch / f"old-{new.name}") if target.is_dir() else None
    try:
        new.replace(target)
    except BaseException:
        if old and not target.exists():
            old.rename(target)
        raise
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
