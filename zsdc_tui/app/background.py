"""Work that keys must not wait for."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event
from typing import Any, TypeVar

from textual.dom import DOMNode

from zsdc_tui.display import printable
from zsdc_tui.sdk import Cancelled, Progress, ZsdcError, watch

Result = TypeVar("Result")
_running: set[Future[Any]] = set()


def all_stopped(within: float) -> bool:
    return not wait(_running.copy(), within).not_done


def _give_way() -> None:
    """Lets the app's thread have a core the moment that it needs one. Only Linux can do this for one thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


def explain(error: Exception) -> str:
    return printable(str(error) if isinstance(error, ZsdcError) else f"Unexpected {type(error).__name__}: {error}")


def complain(node: DOMNode, error: Exception) -> None:
    node.app.notify(explain(error), severity="error", markup=False, timeout=10)


class Background:
    """Runs one piece of work at a time in a thread. A new request replaces any that has not started."""

    def __init__(self, owner: DOMNode) -> None:
        self._owner = owner
        self._thread = ThreadPoolExecutor(1, "zsdc", _give_way)
        self._next: tuple[Callable[[], Any], Callable[[Any], object], Callable[[Exception], object] | None] | None
        self._next = None
        self._cancel = Event()
        self._stages: list[Progress] = []
        self.busy = False

    @property
    def progress(self) -> Progress | None:
        """The innermost stage that knows its total, or else the innermost."""
        stages = self._stages[::-1]
        return next((stage for stage in stages if stage.total), stages[0] if stages else None)

    def run(
        self,
        work: Callable[[], Result],
        then: Callable[[Result], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """`then` and `failed` are called in the app's thread. Without `failed`, an error is shown as a message."""
        self._next = work, then, failed
        if not self.busy:
            self.busy = True
            self._owner.run_worker(self._drain(), exit_on_error=False)

    def cancel(self) -> None:
        self._next = None
        self._cancel.set()

    async def _drain(self) -> None:
        try:
            while self._next:
                (work, then, failed), self._next, self._cancel = self._next, None, Event()
                _running.add(future := self._thread.submit(self._watched, work, self._cancel))
                future.add_done_callback(_running.discard)
                try:
                    result = await asyncio.wrap_future(future)
                    if self._owner.is_attached:
                        then(result)
                except Exception as error:
                    if failed:
                        failed(error)
                    elif not isinstance(error, Cancelled):
                        complain(self._owner, error)
        finally:
            self.busy = False
            self._cancel.set()  # the owner may be gone, while the thread runs on

    def _watched(self, work: Callable[[], Result], cancel: Event) -> Result:
        with watch(self._note, cancel):
            return work()

    def _note(self, progress: Progress) -> None:
        others = [stage for stage in self._stages if stage.stage != progress.stage]
        self._stages = others if progress.finished else [*others, progress]
