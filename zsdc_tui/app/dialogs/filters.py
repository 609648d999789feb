"""Narrows and orders the Data tab's list, which follows each change at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, get_args

from textual.app import ComposeResult
from textual.binding import BindingType

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.search import SOURCES, Search, parse_range, range_text
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.form import Field, Form
from zsdc_tui.workflow.browse import Order


class Filters(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [key("escape,f", "close", "done", display="esc")]

    def __init__(
        self, search: Search, classes: Sequence[str], columns: Sequence[str], then: Callable[[Search], object]
    ) -> None:
        super().__init__("Filter")
        self._search, self._class_names, self._columns, self._then = search, classes, columns, then
        self._form = Form(self._fields)

    def body(self) -> ComposeResult:
        yield self._form

    def start(self) -> None:
        self._form.rebuild()

    def _set(self, **changes: Any) -> None:
        self._search = replace(self._search, **changes)
        self._then(self._search)

    def _fields(self) -> list[Field]:
        search = self._search

        def choice(label: str, name: str, choices: dict[str, str]) -> Field:
            return Field(label, getattr(search, name), lambda value: self._set(**{name: value}), "", choices, "any")

        fields = [
            choice("Class", "label", dict.fromkeys(["", *self._class_names], "")),
            choice("Source", "source", SOURCES),
            Field(
                "Confidence",
                range_text(search.confidence),
                lambda text: self._set(confidence=parse_range(text)),
                "Percentages, such as 0-60",
                unset="any",
            ),
            choice("Order", "order", dict.fromkeys(get_args(Order), "")),
        ]
        if self._columns:
            fields.append(choice("Your column", "column", dict.fromkeys(["", *self._columns], "")))
        if search.column:
            fields.append(Field("  equals", search.value, lambda value: self._set(value=value), unset="nothing"))
        return fields
