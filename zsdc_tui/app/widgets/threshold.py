"""A histogram of margins, with a threshold that the arrow keys move."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui.app.background import Background
from zsdc_tui.app.drawing import FAINT, MUTED, WARN, cell, columns, line, notice, spread
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.workflow.quality import Margins

BINS = 200
STEPS = 50


class Threshold(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right", "nudge(1)", "threshold", "Move the threshold, and see what each class would get", "←→"),
        key("left", "nudge(-1)"),
        key("enter", "keep", "keep", "Keep this threshold", "enter"),
    ]

    def __init__(self, session: Session, keep: Callable[[float], object]) -> None:
        super().__init__(self._lines, "Selection")
        self._session, self._keep, self._counting = session, keep, Background(self)
        self._margins: Margins | None = None
        self._tried: float | None = None
        self.counts: dict[str, int] = {}

    @property
    def value(self) -> float | None:
        return self._tried if self._tried is not None else self._margins.threshold if self._margins else None

    def show(self, margins: Margins | None) -> None:
        self._margins = margins
        if not margins or margins.threshold in (None, self._tried):
            self._tried = None
        self._count()

    def action_nudge(self, step: int) -> None:
        if self._margins and self.value is not None:
            self._try(self.value + step * float(f"{self._margins.edges[-1] / STEPS:.1g}"))

    def action_keep(self) -> None:
        if self._tried is not None:
            self._keep(self._tried)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and self._margins and self.value is not None:
            self._try(offset.x / self.size.width * self._margins.edges[-1])

    def _try(self, value: float) -> None:
        assert self._margins
        self._tried = round(min(max(value, 0), self._margins.edges[-1]), 4)
        self._count()

    def _count(self) -> None:
        value = self.value
        self.border_subtitle = "enter keeps it" if self._tried is not None else None
        self.refresh()
        if value is not None:
            self._counting.run(lambda: self._session.project.quality.selected_at(value), self._counted)

    def _counted(self, counts: dict[str, int]) -> None:
        self.counts = counts
        self.border_title = f"Selection · {sum(counts.values()):,} documents"
        self.refresh()

    def _lines(self, width: int, height: int) -> list[Content]:
        margins, value = self._margins, self.value
        if not margins or not any(margins.counts):
            return notice("No proposals to select from.", width=width, height=height)
        counts = self._count_lines(width, max(height // 2, 1)) if value is not None else []
        parts = [margins.counts[x * BINS // width : (x + 1) * BINS // width] for x in range(width)]
        heights = [(sum(part) / max(len(part), 1)) ** 0.5 for part in parts]  # or the sure ones would flatten the rest
        cut = min(round((value or 0) / margins.edges[-1] * width), width - 1)
        chart = [
            line((row[:cut], FAINT), (row[cut:], "$accent"))
            for row in columns(heights, max(height - len(counts) - 1, 1), max(heights))
        ]
        if value is None:
            return [*chart, cell("This selector has no threshold.", width, MUTED)]
        label = f"margin > {value:g}"
        axis = f"▲ {label}" if cut + len(label) + 2 <= width else f"{label} ▲"
        return [*chart, line(" " * (cut if axis[0] == "▲" else cut - len(axis) + 1), (axis, WARN)), *counts]

    def _count_lines(self, width: int, height: int) -> list[Content]:
        """If not all classes fit, those that would get least."""
        across = max(width // min(self._session.name_width + 8, 18), 1)
        shown = list(self.counts.items())
        if len(shown) > across * height:
            shown = sorted(shown, key=lambda pair: pair[1])[: across * height]
        room = (width + 2) // across - 2
        cells = [
            spread(
                cell(name, room - len(f" {n:,}"), self._session.hue(name)), line((f" {n:,}", "" if n else WARN)), room
            )
            for name, n in shown
        ]
        return [line("  ").join(cells[start : start + across]) for start in range(0, len(cells), across)]
