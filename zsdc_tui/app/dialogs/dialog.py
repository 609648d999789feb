"""The frame of every dialog."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from zsdc_tui.app.background import explain
from zsdc_tui.app.drawing import plain
from zsdc_tui.app.view import View, key
from zsdc_tui.app.widgets.bars import KeyBar
from zsdc_tui.sdk import ZsdcError


class Dialog(View):
    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "close", "cancel", display="esc")]
    CLOSES_ON_CLICK: ClassVar[bool] = True  # outside its frame

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self._problem = Static(id="problem")

    @property
    def is_modal(self) -> bool:
        return True

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = plain(self._heading)
            yield from self.body()
            yield self._problem
            yield KeyBar()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and self.CLOSES_ON_CLICK:
            self.action_close()

    def action_close(self) -> None:
        self.finish()

    def finish(self, then: Callable[[], object] = lambda: None) -> None:
        if self.is_active:
            self.app.pop_screen()
            self.perform(then)

    @contextmanager
    def staying_on_error(self) -> Iterator[None]:
        """Shows a refusal in the dialog, so that what was typed can be mended."""
        self._problem.display = False
        try:
            yield
        except ZsdcError as error:
            self._problem.update(Content(explain(error)))
            self._problem.display = True
