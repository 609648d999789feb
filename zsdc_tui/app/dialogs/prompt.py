"""Asks for a line of text."""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Input, Static

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.drawing import MUTED, plain
from zsdc_tui.app.view import key
from zsdc_tui.display import printable
from zsdc_tui.sdk import InputError

Accepted = TypeVar("Accepted")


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


def whole_number(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 10 and int(text)):
        raise InputError(f"{text!r} is not a whole number from 1 to 999,999,999.")
    return int(text) if text else None


class Prompt(Dialog, Generic[Accepted]):
    """Stays open if `accept` refuses the text. Once it has closed, `then` is given what `accept` returned."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "accept", "ok", display="enter")]

    def __init__(
        self,
        heading: str,
        help: str,
        accept: Callable[[str], Accepted],
        value: str = "",
        then: Callable[[Accepted], object] = lambda accepted: None,
    ) -> None:
        super().__init__(heading)
        self._help, self._accept, self._then, self._field = help, accept, then, TextField(value)

    def body(self) -> ComposeResult:
        yield Static(plain(self._help, MUTED))
        yield self._field

    def action_accept(self) -> None:
        with self.staying_on_error():
            accepted = self._accept(self._field.text.strip())
            self.finish(lambda: self._then(accepted))
