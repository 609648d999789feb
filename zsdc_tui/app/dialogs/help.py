"""What the screen is for, and all its keys."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import Static

from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.drawing import BLANK, KEY, hint, line
from zsdc_tui.app.view import View, key


def explained_keys(screen: Screen[object] | View) -> list[tuple[DOMNode, Binding]]:
    """The screen's own keys, and then those that work everywhere."""
    found: dict[str, tuple[DOMNode, Binding]] = {}
    for node, binding, _, _ in screen.active_bindings.values():
        if binding.tooltip and binding.priority:
            found.setdefault(binding.tooltip, (node, binding))
    return sorted(found.values(), key=lambda pair: _is_global(*pair))


def _is_global(node: DOMNode, binding: Binding) -> bool:
    return node is node.app or binding.action.startswith(("app.", "turn"))


class Help(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [key("escape,question_mark,enter,q", "close", "close", display="esc")]

    def __init__(self, subject: View) -> None:
        super().__init__("Help")
        self._about, self._keys = subject.ABOUT, explained_keys(subject)

    def body(self) -> ComposeResult:
        lines = [hint(self._about, "")]
        for title, everywhere in (("Here", False), ("Everywhere", True)):
            lines += [BLANK, line((title, "bold"))]
            lines += [
                line((f"{self.app.get_key_display(binding):>7}  ", KEY), binding.tooltip)
                for node, binding in self._keys
                if _is_global(node, binding) == everywhere
            ]
        with VerticalScroll():
            yield Static(Content("\n").join(lines))
