"""Progress and cancellation. Long work calls `stage`; whoever started it listens with `watch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event

from zsdc_tui.sdk.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """How far a stage has come. `total` is None where it cannot be known."""

    stage: str
    done: int
    total: int | None
    finished: bool = False


Listener = Callable[[Progress], object]
_watcher: ContextVar[tuple[Listener | None, Event | None]] = ContextVar("watcher", default=(None, None))


@contextmanager
def watch(on_progress: Listener | None = None, cancel: Event | None = None) -> Iterator[None]:
    """Reports this thread's work to `on_progress`, and makes it raise `Cancelled` once `cancel` is set."""
    token = _watcher.set((on_progress, cancel))
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint() -> None:
    """Raises `Cancelled` if the work is no longer wanted."""
    _stop_if_set(_watcher.get()[1])


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Names a step of the work. Yields `advance(count)`, which also raises `Cancelled` when asked to stop."""
    listener, cancel = _watcher.get()
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        _stop_if_set(cancel)
        done += count
        if listener:
            listener(Progress(name, done, total))

    advance(0)
    try:
        yield advance
    finally:
        if listener:
            listener(Progress(name, done, total, finished=True))


def _stop_if_set(cancel: Event | None) -> None:
    if cancel and cancel.is_set():
        raise Cancelled("Cancelled.")
