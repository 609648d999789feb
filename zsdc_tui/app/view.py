"""What every screen and dialog has in common."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from zsdc_tui.app.background import complain
from zsdc_tui.display import printable


def key(keys: str, action: str, label: str = "", tooltip: str = "", display: str | None = None) -> Binding:
    """A binding, in the key bar if it has a `label` and in help if it has a `tooltip`.

    All have priority, which makes them run in the order typed. A text field still gets its own characters.
    """
    name = action.removeprefix("app.")
    return Binding(keys, action, label, bool(label), display, priority=True, tooltip=tooltip, id=name)


@contextmanager
def guarded(node: DOMNode) -> Iterator[None]:
    """Turns a failure into a message, so that it does not end the app."""
    try:
        yield
    except Exception as error:
        complain(node, error)


class View(Screen[None], inherit_bindings=False):
    ABOUT: ClassVar[str] = ""  # the opening of its help
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()  # keys typed ahead wait for it

    def on_mount(self) -> None:
        if self.focus_chain:
            self.set_focus(self.focus_chain[0])
        with guarded(self):
            self.start()
        self.ready.set()

    def start(self) -> None:
        """Called once its widgets exist."""

    def say(self, message: str, seconds: float = 4) -> None:
        self.app.clear_notifications()
        self.app.notify(printable(message), markup=False, timeout=seconds)

    def open(self, dialog: "View") -> None:
        self.app.push_screen(dialog)

    def perform(self, step: Callable[[], object]) -> None:
        with guarded(self):
            step()
