"""Finds a file by typing its path or by walking through folders."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rich.filesize import decimal
from textual.binding import BindingType

from zsdc_tui.app.dialogs.picker import Choice, Picker, matching
from zsdc_tui.app.view import key

MOST_ENTRIES = 500


class FilePicker(Picker[Path]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("tab", "complete", "complete"),
        key("ctrl+f", "folder", "whole folder"),
    ]

    def __init__(self, heading: str, then: Callable[[Path], object], *, folders: bool = True) -> None:
        super().__init__(heading, [], then)
        self.field.placeholder = "Type a name or a path"
        self._takes_folders = folders

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "folder" or self._takes_folders

    def offer(self, typed: str) -> list[Choice[Path]]:
        folder, name = self._split(typed)
        try:
            entries = [
                Choice(folder / entry.name, entry.name + os.sep * entry.is_dir())
                for entry in os.scandir(folder)
                if (name.startswith(".") or not entry.name.startswith(".")) and not entry.name.endswith(".zsdc-cache")
            ]
        except (OSError, ValueError):
            return []
        entries.sort(key=lambda choice: (choice.label.endswith(os.sep), choice.label.casefold()))
        found = matching([*entries, Choice(folder / os.pardir, os.pardir + os.sep)], name)[:MOST_ENTRIES]
        return list(map(_described, found))

    def choose(self, value: Path) -> None:
        if value.is_dir():
            self._type(value)
        else:
            super().choose(value)

    def action_complete(self) -> None:
        self.filter()
        if self.found:
            self._type(self.found[self.rows.cursor].value)

    def action_folder(self) -> None:
        super().choose(self._split(self.field.text)[0].resolve())

    def _type(self, path: Path) -> None:
        self.field.put(os.path.normpath(path).rstrip(os.sep) + os.sep * path.is_dir())
        self.filter()

    def _split(self, typed: str) -> tuple[Path, str]:
        # A terminal quotes the path of a file that is dropped on it.
        folder, name = os.path.split(os.path.expanduser(typed.strip().strip("'\"")))  # noqa: PTH111 (never raises)
        return Path(folder), name


def _described(choice: Choice[Path]) -> Choice[Path]:
    if choice.label.endswith(os.sep):
        return Choice(choice.value, choice.label, style="$primary")
    try:
        note = "project" if choice.value.suffix == ".zsdc" else decimal(choice.value.stat().st_size)
    except OSError:
        note = "cannot be read"
    return Choice(choice.value, choice.label, note)
