"""An open project, as the screens share it."""

from collections.abc import Callable
from pathlib import Path

from textual.dom import DOMNode

from zsdc_tui import Project, Status
from zsdc_tui.app.background import Background
from zsdc_tui.app.drawing import widest
from zsdc_tui.app.learner import Learner
from zsdc_tui.app.preferences import is_sample
from zsdc_tui.app.themes import HUES
from zsdc_tui.workflow.status import ClassStatus


class Session:
    """Holds what drawing needs, so that painting a screen never waits for the store."""

    def __init__(self, owner: DOMNode, project: Project, announce: Callable[[], None]) -> None:
        self.project = project
        self.name = project.path.stem if project.path else "untitled"
        self.hidden_columns = ("gold",) if is_sample(project.path) else ()
        beside = project.path.absolute().parent if project.path and not is_sample(project.path) else Path.cwd()
        self.output_folder = beside.relative_to(Path.cwd()) if beside.is_relative_to(Path.cwd()) else beside
        self.status: Status | None = None
        self.by_class: dict[str, ClassStatus] = {}
        self.learner = Learner(owner, project, self._measure)
        self._announce = announce
        self._measuring = Background(owner)
        self._read_names()

    def changed(self) -> None:
        """Call after writing to the project."""
        self._read_names()
        self._measure()
        self.learner.wake()

    def look_again(self, wants_all: bool) -> None:
        """Picks up what other processes have written."""
        self.learner.wants_all = wants_all
        self._measure()
        self.learner.catch_up()

    def close(self) -> None:
        self.learner.pause()
        self._measuring.cancel()

    def hue(self, label: str | None) -> str:
        position = self.positions.get(label or "")
        return "$muted" if position is None else f"$hue-{position % HUES}"

    def distinct_hues(self, labels: list[str]) -> dict[str, str]:
        """Many classes share the few hues, but those shown side by side must differ."""
        free, hues = [f"$hue-{number}" for number in range(HUES)], {}
        for label in labels[:HUES]:
            hues[label] = self.hue(label) if self.hue(label) in free else free[0]
            free.remove(hues[label])
        return hues

    def _read_names(self) -> None:
        self.classes = list(self.project.classes)
        self.names = [info.name for info in self.classes]
        self.positions = {name: position for position, name in enumerate(self.names)}
        self.name_width = widest(self.names, 60)

    def _measure(self) -> None:
        self._measuring.run(self.project.status, self._measured)

    def _measured(self, status: Status) -> None:
        self.status, self.by_class = status, {found.name: found for found in status.classes}
        if list(self.by_class) != self.names:
            self._read_names()
        self._announce()
