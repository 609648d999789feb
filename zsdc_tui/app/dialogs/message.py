"""Says something that should be read, or asks before doing something large."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.view import key
from zsdc_tui.display import printable


class _Said(Dialog):
    def __init__(self, heading: str, text: str, then: Callable[[], object] = lambda: None) -> None:
        super().__init__(heading)
        self.text, self._then = printable(text), then

    def body(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(Content(self.text))

    def action_accept(self) -> None:
        self.finish(self._then)


class Report(_Said):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,escape", "accept", "close", display="enter"),
        key("c", "copy", "copy"),
    ]

    def action_close(self) -> None:
        self.action_accept()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)
        self.say("Copied.")


class Failure(Report):
    """A report in the colour of an error."""


class Confirm(_Said):
    BINDINGS: ClassVar[list[BindingType]] = [key("enter,y", "accept", "yes", display="enter"), key("n", "close")]
