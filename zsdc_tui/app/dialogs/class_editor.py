"""Names and describes a class."""

import re
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from zsdc_tui import ClassInfo
from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.dialogs.prompt import TextField
from zsdc_tui.app.drawing import MUTED, line
from zsdc_tui.app.view import key


class ClassEditor(Dialog):
    """`save` may refuse. For new classes it stays open, so that a list can be typed straight through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "save", "save", display="enter"),
        key("tab,down", "step(1)", "next field", display="tab"),
        key("shift+tab,up", "step(-1)"),
        key("escape", "close", "close", display="esc"),
    ]

    def __init__(self, info: ClassInfo | None, save: Callable[[ClassInfo], object]) -> None:
        super().__init__(f"Edit {info.name}" if info else "Add classes")
        self._editing, self._save, self._was = info is not None, save, info or ClassInfo("")
        self._fields = {
            "Name": TextField(self._was.name, "such as: billing"),
            "Description": TextField(self._was.description, "such as: charges, payments and invoices"),
            "Keywords": TextField(", ".join(self._was.keywords), "such as: refund, credit card"),
        }
        self._added: list[str] = []
        self._note = Static(id="note")

    def body(self) -> ComposeResult:
        for name, field in self._fields.items():
            yield Static(line(name, ("" if name == "Name" else "  optional; it improves the proposals", MUTED)))
            yield field
        yield self._note

    def action_step(self, step: int) -> None:
        fields = list(self._fields.values())
        place = fields.index(self.focused) if isinstance(self.focused, TextField) else 0
        self.set_focus(fields[(place + step) % len(fields)])

    def action_save(self) -> None:
        name, description, keywords = (field.text.strip() for field in self._fields.values())
        if not (self._editing or name or description or keywords):
            self.finish()
            return
        words = tuple(filter(None, map(str.strip, re.split("[,、，]", keywords))))
        with self.staying_on_error():
            self._save(ClassInfo(name, description, words, self._was.other))
            if self._editing:
                self.finish()
                return
            for field in self._fields.values():
                field.put("")
            self.set_focus(self._fields["Name"])
            self._added.append(name)
            self._note.update(line((f"✓ {len(self._added)} added. ", "$success"), "Type the next, or enter to end."))
