"""A confusion matrix whose cells open their documents."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui.app.drawing import BAD, FAINT, GOOD, MUTED, cell, line, notice, plain, widest
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.workflow.quality import Confusion


class Matrix(Canvas, can_focus=True):
    """Rows are people's labels and columns the machine's. It scrolls to keep the cursor in view."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "documents", "Open the cell's documents", "enter"),
        key("n", "worst", "next mix-up", "Go to the next most common mix-up"),
        key("up", "move(-1, 0)"),
        key("down", "move(1, 0)"),
        key("left", "move(0, -1)"),
        key("right", "move(0, 1)"),
    ]

    def __init__(self, session: Session, open: Callable[[list[int], str], object]) -> None:
        super().__init__(self._lines, "Confusion")
        self._session, self._open = session, open
        self._cells: dict[tuple[str, str], list[int]] = {}
        self._names: list[str] = []
        self._row = self._column = self._top = self._left = 0
        self._labels = self._cell_width = 1

    @property
    def pair(self) -> tuple[str, str]:
        return self._names[self._row], self._names[self._column]

    def show(self, confusion: Confusion | None) -> None:
        self._cells = confusion.cells if confusion else {}
        present = {name for pair in self._cells for name in pair}
        self._names = sorted(present, key=lambda name: self._session.positions.get(name, len(self._session.names)))
        if confusion and self._cells:
            self.border_title = "Confusion · " + ("the audit" if confusion.from_audit else "hard cases only")
        self.action_move(0, 0)

    def action_move(self, down: int, right: int) -> None:
        last = max(len(self._names) - 1, 0)
        self._row, self._column = min(max(self._row + down, 0), last), min(max(self._column + right, 0), last)
        self.refresh()

    def action_worst(self) -> None:
        if wrong := sorted((p for p in self._cells if p[0] != p[1]), key=lambda pair: -len(self._cells[pair])):
            following = wrong[(wrong.index(self.pair) + 1) % len(wrong)] if self.pair in wrong else wrong[0]
            self._row, self._column = map(self._names.index, following)
            self.refresh()

    def action_open(self) -> None:
        if self._names and (keys := self._cells.get(self.pair)):
            self._open(keys, "{} taken for {}".format(*self.pair) if len(set(self.pair)) > 1 else self.pair[0])

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y and offset.x >= self._labels:
            row, column = self._top + offset.y - 1, self._left + (offset.x - self._labels) // self._cell_width
            self.action_move(row - self._row, column - self._column)
            if event.chain == 2:
                self.app.simulate_key("enter")

    def _lines(self, width: int, height: int) -> list[Content]:
        names = self._names
        if not names:
            return notice("No decisions yet.", "`R` reviews, and `a` audits.", width=width, height=height)
        digits = len(str(len(names)))
        self._cell_width = size = max(len(str(max(map(len, self._cells.values())))), digits, 2) + 1
        self._labels = digits + 1 + widest([*names, "·" * 10], max(width - digits - 1 - size * len(names), width // 3))
        rows, across = max(height - 2, 1), max((width - self._labels) // size, 1)
        self._top = min(max(self._top, self._row - rows + 1), self._row)
        self._left = min(max(self._left, self._column - across + 1), self._column)
        shown = range(self._left, min(self._left + across, len(names)))
        head = [(str(c + 1).rjust(size), self._session.hue(names[c])) for c in shown]
        lines = [line(cell("you ↓ zsdc →", self._labels, MUTED), *head)]
        for row in range(self._top, min(self._top + rows, len(names))):
            name = line(
                (f"{row + 1:>{digits}} ", self._session.hue(names[row])), cell(names[row], self._labels - digits - 1)
            )
            lines.append(line(name, *(self._cell(row, column) for column in shown)))
        if self.has_focus:
            person, machine = (plain(name, self._session.hue(name)) for name in self.pair)
            verdict = line(person, (" taken for ", MUTED), machine) if self._row != self._column else person
            lines.append(line(f"{len(self._cells.get(self.pair, ()))} × ", verdict))
        return lines

    def _cell(self, row: int, column: int) -> tuple[str, str]:
        count = len(self._cells.get((self._names[row], self._names[column]), ()))
        style = FAINT if not count else GOOD if row == column else f"bold {BAD}"
        here = self.has_focus and (row, column) == (self._row, self._column)
        return str(count or "·").rjust(self._cell_width), "bold $background on $primary" if here else style
