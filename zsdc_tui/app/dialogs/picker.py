"""Chooses one thing from a list, by typing a part of its name."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar
from unicodedata import normalize

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.dialogs.prompt import TextField
from zsdc_tui.app.drawing import MUTED, cell, hint, line, widest
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.rows import Rows

Value = TypeVar("Value")


@dataclass(frozen=True)
class Choice(Generic[Value]):
    value: Value
    label: str
    note: str = ""
    style: str = ""


def matching(choices: Sequence[Choice[Value]], typed: str) -> list[Choice[Value]]:
    """Those with every typed word, in any order. The whole name comes first, then beginnings of words."""
    words = _folded(typed).split()

    def rank(choice: Choice[Value]) -> int | None:
        label = _folded(choice.label)
        if label.split() == words:
            return 0
        if all(re.search(rf"(?<![^\W_]){re.escape(word)}", label) for word in words):
            return 1
        if all(word in label for word in words):
            return 2
        return 3 if all(word in f"{label} {_folded(choice.note)}" for word in words) else None

    ranked = [(found, place) for place, choice in enumerate(choices) if (found := rank(choice)) is not None]
    return [choices[place] for _, place in sorted(ranked)] if words else list(choices)


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


class Picker(Dialog, Generic[Value]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose", "choose", display="enter"),
        key("down", "move(1)", "move", display="↑↓"),
        key("up", "move(-1)"),
        key("pagedown", "move(8)"),
        key("pageup", "move(-8)"),
    ]

    def __init__(
        self,
        heading: str,
        choices: Sequence[Choice[Value]],
        then: Callable[[Value], object],
        *,
        at: Value | None = None,
        typed: str = "",
    ) -> None:
        super().__init__(heading)
        self._choices, self._then, self._at = choices, then, at
        self.field = TextField(typed, "Type to find")
        self.field.select_on_focus = False
        self.rows = Rows(self._row, empty=lambda width, height: [hint(" Nothing matches.")])
        self.rows.can_focus, self.rows.clicks_to_choose = False, 1
        self.found: list[Choice[Value]] = []
        self._filtered_by: str | None = None
        self._names = 1

    def body(self) -> ComposeResult:
        yield self.field
        yield self.rows

    def start(self) -> None:
        self.filter()
        self.rows.move_to(next((place for place, choice in enumerate(self.found) if choice.value == self._at), 0))

    def offer(self, typed: str) -> list[Choice[Value]]:
        return matching(self._choices, typed)

    def filter(self) -> None:
        if self.field.text != self._filtered_by:
            self._filtered_by = self.field.text
            self.found = self.offer(self.field.text)
            self._names = widest([choice.label for choice in self.found], 200)
            self.rows.show(len(self.found), 0)

    def on_input_changed(self) -> None:
        self.filter()

    def action_move(self, step: int) -> None:
        self.filter()
        self.rows.action_move(step)

    def action_choose(self) -> None:
        self.filter()
        if self.found:
            self.choose(self.found[self.rows.cursor].value)

    def choose(self, value: Value) -> None:
        self.finish(lambda: self._then(value))

    def _row(self, index: int, width: int) -> Content:
        choice = self.found[index]
        names = max(min(self._names, width // 3), widest([choice.label], width - 6))
        return line(cell(choice.label, names, choice.style), "  ", cell(choice.note, width - names - 2, MUTED))
