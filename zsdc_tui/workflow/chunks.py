"""Runs one function over many chunks, in order: here, or on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from zsdc_tui.sdk import InputError, PluginError

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")
Sliceable = TypeVar("Sliceable", bound=Any)

_client: ContextVar[Any] = ContextVar("dask_client", default=None)


@contextmanager
def use_scheduler(address: str) -> Iterator[None]:
    """Sends embedding and prediction inside the block, texts included, to an existing Dask cluster."""
    try:
        from distributed import Client
    except ImportError:
        raise PluginError("A scheduler needs Dask.", "Install it with: pip install 'zsdc-tui[dask]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    token = _client.set(client)
    try:
        yield
    finally:
        _client.reset(token)
        client.close()


def split(items: Sliceable, size: int) -> Sequence[Sliceable]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def run_chunks(work: Callable[[Chunk], Result], chunks: Iterable[Chunk], threads: int = 1) -> Iterator[Result]:
    """`work(chunk)` for each chunk. Only a few are held at once."""
    if client := _client.get():
        # A task's result, unlike scattered data, is made again if its worker dies.
        with warnings.catch_warnings(action="ignore"):  # Dask would advise scattering it
            remote = client.submit(lambda: work, pure=False)
        ahead = 2 * max(1, sum(client.nthreads().values()))
        yield from _in_order((client.submit(partial(_apply, chunk), remote, pure=False) for chunk in chunks), ahead)
    elif threads > 1:
        with ThreadPoolExecutor(threads) as pool:
            yield from _in_order((pool.submit(work, chunk) for chunk in chunks), threads)
    else:
        yield from map(work, chunks)


def _apply(chunk: Chunk, work: Callable[[Chunk], Result]) -> Result:
    """The chunk is bound, not passed, so that Dask never takes a text for the key of a task."""
    return work(chunk)


def _in_order(futures: Iterable[Any], ahead: int) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
