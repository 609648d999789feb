"""Long work that the user waits for, with progress and a way to cancel."""

from collections.abc import Callable
from time import monotonic
from typing import Generic

from textual.app import ComposeResult
from textual.content import Content

from zsdc_tui.app.background import Background, Result, explain
from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.dialogs.message import Failure
from zsdc_tui.app.drawing import MUTED, line, plain, progress_bar, spread
from zsdc_tui.app.learner import Learner
from zsdc_tui.app.widgets.bars import describe
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.sdk import Cancelled


class Job(Dialog, Generic[Result]):
    """The learner rests meanwhile, and the dialog keeps keys away from the project."""

    CLOSES_ON_CLICK = False

    def __init__(
        self, heading: str, work: Callable[[], Result], then: Callable[[Result], object], learner: Learner | None = None
    ) -> None:
        super().__init__(heading)
        self._work, self._then, self._learner = work, then, learner
        self._thread, self._canvas = Background(self), Canvas(self._lines, id="job")
        self._began, self._cancelled = monotonic(), False

    def body(self) -> ComposeResult:
        yield self._canvas

    def start(self) -> None:
        if self._learner:
            self._learner.pause()
        self._thread.run(self._work, lambda result: self._end(lambda: self._then(result)), self._failed)
        self.set_interval(0.1, self._canvas.refresh)

    def action_close(self) -> None:
        self._cancelled = True
        self._thread.cancel()

    def _end(self, then: Callable[[], object]) -> None:
        if self._learner:
            self._learner.resume()
        self.finish(then)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self._end(lambda: self.say("Cancelled."))
        else:
            self._end(lambda: self.open(Failure(f"{self._heading} failed", explain(error))))

    def _lines(self, width: int, height: int) -> list[Content]:
        progress = self._thread.progress
        doing = "Stopping" if self._cancelled else describe(progress) if progress else "Working"
        elapsed = line((f"{monotonic() - self._began:.0f} s", MUTED))
        return [spread(plain(doing), elapsed, width), progress_bar(progress, width)]
