"""The top and bottom lines of a screen."""

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input

from zsdc_tui.app.drawing import BAD, KEY, MUTED, WARN, cell, clickable, counted, line, spread, widest
from zsdc_tui.app.session import Session
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.sdk import Progress

TABS = ("data", "classes", "discover", "review", "quality", "export")


def describe(progress: Progress | None) -> str:
    if progress is None:
        return "Learning"
    if progress.total and progress.done:
        return f"{progress.stage} {progress.done / progress.total:.0%}"
    return f"{progress.stage} {progress.done:,}" if progress.done else progress.stage


class TabBar(Canvas):
    """The project's name, the tabs, and what the learner is doing."""

    def __init__(self, session: Session, tab: str) -> None:
        super().__init__(self._lines)
        self._session, self._tab, self._shown = session, tab, ("", "")

    def on_mount(self) -> None:
        self.set_interval(0.25, self._tick)

    def _tick(self) -> None:
        if self.screen.is_current and self._state() != self._shown:
            self.refresh()

    def _state(self) -> tuple[str, str]:
        learner, status = self._session.learner, self._session.status
        if learner.learning:
            return f"● {describe(learner.progress)}", WARN
        if learner.failure:
            return "✗ Not learning", BAD
        return counted(status.documents + status.source_documents, "document") if status else "", MUTED

    def _lines(self, width: int, height: int) -> list[Content]:
        self._shown = state, style = self._state()
        name = self._session.name
        tabs = [
            clickable(
                line((f" {tab.title()} ", "bold $background on $primary" if tab == self._tab else MUTED)),
                f"app.go('{tab}')",
            )
            for tab in (*TABS, *["settings"] * (width >= 100 or self._tab == "settings"))
        ]
        title = clickable(line((" zsdc ", KEY), cell(name, widest([name], max(width - 92, 8)), "bold")), "app.home")
        left = line(title, "  " if width > 90 else " ", *tabs)
        room = widest([state], width - left.cell_length - 1)
        return [spread(left, line(cell(state, room, style), " "), width)]


class KeyBar(Canvas):
    """The keys that matter now, as many as fit. The way to help and to the other tabs always stays."""

    def __init__(self) -> None:
        super().__init__(self._lines)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def _lines(self, width: int, height: int) -> list[Content]:
        shown: dict[str, Binding] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            display = self.app.get_key_display(binding)
            is_typed = isinstance(self.screen.focused, Input) and len(display) == 1 and display.isascii()
            if binding.show and binding.priority and not is_typed:
                shown.setdefault(binding.action, binding)
        lasting = [binding for binding in shown.values() if binding.action.startswith(("app.", "turn"))]
        right, left = line(*map(self._entry, lasting)), line()
        for binding in sorted(shown.values(), key=lambda binding: binding.action == "close"):
            entry = self._entry(binding)
            if binding not in lasting and left.cell_length + entry.cell_length + right.cell_length <= width:
                left += entry
        return [spread(left, right, width)]

    def _entry(self, binding: Binding) -> Content:
        entry = line(" ", (self.app.get_key_display(binding), KEY), " ", (binding.description, MUTED), " ")
        return clickable(entry, f"app.simulate_key({binding.key!r})")
