"""Settings as a list: enter changes the one under the cursor, and the arrows step through its choices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual.binding import BindingType
from textual.content import Content

from zsdc_tui.app.dialogs.picker import Choice, Picker
from zsdc_tui.app.dialogs.prompt import Prompt
from zsdc_tui.app.drawing import MUTED, cell, line, plain, widest
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.rows import Rows


@dataclass(frozen=True)
class Field:
    label: str
    value: str
    change: Callable[[str], object]  # may refuse with a ZsdcError
    help: str = ""
    choices: Mapping[str, str] | None = None  # each with what it means; without them the value is typed
    unset: str = "none"  # how an empty value reads

    @property
    def note(self) -> str:
        return (self.choices or {}).get(self.value) or self.help


@dataclass(frozen=True)
class Button:
    label: str
    press: Callable[[], object]
    help: str = ""


def switch(label: str, on: bool, change: Callable[[bool], object], help: str = "") -> Field:
    return Field(label, "yes" if on else "no", lambda value: change(value == "yes"), help, {"no": "", "yes": ""})


class Form(Rows):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter,space", "change", "choose", "Change the setting, or press the button", "enter"),
        key("right", "step(1)", tooltip="Next choice"),
        key("left", "step(-1)", tooltip="Previous choice"),
    ]

    def __init__(
        self,
        fields: Callable[[], Sequence[Field | Button]],
        title: str = "",
        *,
        moved: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(self._line, title, moved=moved)
        self._make = fields
        self.fields: Sequence[Field | Button] = ()

    def rebuild(self) -> None:
        self.fields = self._make()
        self.show(len(self.fields))

    def action_change(self) -> None:
        field = self.fields[self.cursor]
        if isinstance(field, Button):
            field.press()
        elif field.choices is None:
            self.app.push_screen(Prompt(field.label.strip(), field.help, partial(self._set, field), field.value))
        elif len(field.choices) <= 2:
            self.action_step(1)
        else:
            choices = [Choice(value, value or field.unset, note) for value, note in field.choices.items()]
            self.app.push_screen(Picker(field.label.strip(), choices, partial(self._set, field), at=field.value))

    def action_step(self, step: int) -> None:
        field = self.fields[self.cursor]
        if isinstance(field, Field) and (values := list(field.choices or ())):
            place = values.index(field.value) + step if field.value in values else 0
            self._set(field, values[place % len(values)])

    def _set(self, field: Field, value: str) -> None:
        field.change(value)
        self.rebuild()

    def _line(self, index: int, width: int) -> Content:
        field = self.fields[index]
        if isinstance(field, Button):
            return line((f" {field.label} ", "bold $background on $success"), "  ", plain(field.help, MUTED))
        fields = [other for other in self.fields if isinstance(other, Field)]
        labels = widest([f"··{other.label}" for other in fields], 26)
        values = widest([other.value or other.unset for other in fields], max(width // 3, width - labels - 50))
        indent = len(field.label) - len(field.label.lstrip())
        row = line(
            " " * indent,
            cell(field.label, labels + 1 - indent, MUTED if indent else ""),
            cell(field.value or field.unset, values + 2, "bold $accent" if field.value else MUTED),
        )
        return row + cell(field.note, width - row.cell_length, MUTED)
