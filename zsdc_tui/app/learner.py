"""Keeps the proposals up to date behind the keys."""

from collections.abc import Callable

from textual.dom import DOMNode
from textual.timer import Timer

from zsdc_tui.app.background import Background, complain, explain
from zsdc_tui.project import Extent, Project
from zsdc_tui.sdk import Cancelled, Progress

IDLE_SECONDS = 8


class Learner:
    """Takes a first look, then learns from the sample, and reaches the rest of a large corpus when nobody types."""

    def __init__(self, owner: DOMNode, project: Project, learned: Callable[[], None]) -> None:
        self._owner, self._project, self._learned = owner, project, learned
        self._work = Background(owner)
        self._extent: Extent | None = None
        self._idle: Timer | None = None
        self._has_proposals = self._paused = False
        self.wants_all = False
        self.lessons = 0  # how often the proposals have changed
        self.failure = ""

    @property
    def learning(self) -> bool:
        return self._extent is not None

    @property
    def progress(self) -> Progress | None:
        return self._work.progress

    def wake(self) -> None:
        """Call after any change. Work on the whole corpus is dropped, as it would be out of date."""
        if self._extent == "all":
            self._work.cancel()
        self.catch_up()

    def catch_up(self, idle: bool = False) -> None:
        if self._idle:
            self._idle.stop()
        if not self._paused:
            everything = idle or self.wants_all
            self._work.run(lambda: self._step(everything), self._stepped, self._failed)

    def pause(self) -> None:
        self._paused = True
        self._work.cancel()

    def resume(self) -> None:
        self._paused = False
        self.catch_up()

    def _step(self, everything: bool) -> bool | None:
        """Whether it learned something. None if work is left for an idle moment."""
        project = self._project
        if len(project.classes) < 2 or not len(project.documents) or project.is_current("all"):
            return False
        if project.is_current("sample") and not everything:
            return None
        self._has_proposals = self._has_proposals or project.status().has_proposals
        self._extent = "all" if project.is_current("sample") else "sample" if self._has_proposals else "first-look"
        try:
            project.select(self._extent)
        finally:
            self._extent = None
        return True

    def _stepped(self, learned: bool | None) -> None:
        self.failure = ""
        if learned:
            self.lessons += 1
            self._learned()
            self.catch_up()
        elif learned is None:
            self._idle = self._owner.set_timer(IDLE_SECONDS, lambda: self.catch_up(idle=True))

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, Cancelled) and not self._paused and explain(error) != self.failure:
            self.failure = explain(error)
            complain(self._owner, error)
            self._learned()
