"""Asks for a line of text."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input, Static

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.drawing import MUTED, plain
from zsdc_tui.app.view import key
from zsdc_tui.display import printable


class TextField(Input):
    """An input that shows no control character, and gives back its first value exactly if that was not edited."""

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        self._given, self._shown = value, _on_one_line(value)
        super().__init__(self._shown, placeholder, compact=True)
        self.cursor_blink = False

    @property
    def text(self) -> str:
        return self._given if self.value == self._shown else self.value

    def put(self, value: str) -> None:
        self._given, self._shown = value, _on_one_line(value)
        self.value, self.cursor_position = self._shown, len(self._shown)

    def _on_paste(self, event: events.Paste) -> None:
        event.text = _on_one_line(event.text)  # Input's own handler runs next


def _on_one_line(text: str) -> str:
    return printable(text.replace("\r", "\n")).replace("\n", " ").replace("\t", " ")


class Prompt(Dialog):
    """Stays open if `accept` refuses the text. `then` follows its closing."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "accept", "ok", display="enter")]

    def __init__(
        self,
        heading: str,
        help: str,
        accept: Callable[[str], object],
        value: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(heading)
        self._help, self._accept, self._then, self._field = help, accept, then, TextField(value)

    def body(self) -> ComposeResult:
        yield Static(plain(self._help, MUTED))
        yield self._field

    def action_accept(self) -> None:
        with self.staying_on_error():
            self._accept(self._field.text.strip())
            self.finish(self._then)
