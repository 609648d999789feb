"""Finds a class by typing. It keeps to the bottom of the screen, so that the document stays in view."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import BindingType

from zsdc_tui import ClassInfo, Document
from zsdc_tui.app.dialogs.picker import Choice, Picker
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key


class ClassPicker(Picker[str]):
    BINDINGS: ClassVar[list[BindingType]] = [key("ctrl+n", "add", "new class")]

    def __init__(
        self, session: Session, heading: str, then: Callable[[str], object], document: Document | None = None
    ) -> None:
        shares = dict(document.proposals) if document and not document.in_audit else {}
        choices = [
            Choice(
                info.name,
                info.name,
                f"{shares[info.name]:.0%}  {info.description}" if info.name in shares else info.description,
                session.hue(info.name),
            )
            for info in sorted(session.classes, key=lambda info: -shares.get(info.name, -1))
        ]
        super().__init__(heading, choices, then)
        self._session = session

    def action_add(self) -> None:
        name = self.field.text.strip()
        with self.staying_on_error():
            self._session.project.classes.add(ClassInfo(name))
            self._session.changed()
            self.choose(name)
