"""A list of any length, of which only the visible rows are drawn."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from zsdc_tui.app.drawing import BLANK, line
from zsdc_tui.app.view import guarded, key
from zsdc_tui.app.widgets.canvas import Draw


class Rows(ScrollView, can_focus=True, inherit_bindings=False):
    """`row(index, width)` draws a row. A double click does what the screen's enter key does."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "move(1)"),
        key("up,k", "move(-1)"),
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("home", "move(-1_000_000_000)"),
        key("end", "move(1_000_000_000)"),
    ]

    def __init__(
        self,
        row: Callable[[int, int], Content],
        title: str = "",
        *,
        empty: Draw = lambda width, height: [],
        moved: Callable[[], object] = lambda: None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id, classes="pane" if title else "")
        self._row, self._empty, self._moved = row, empty, moved
        self.count = self.cursor = 0
        self.clicks_to_choose = 2
        self.auto_links = False
        self.border_title = title or None

    def show(self, count: int, cursor: int | None = None) -> None:
        self.count, self.virtual_size = count, Size(0, count)
        self.move_to(self.cursor if cursor is None else cursor, scroll=cursor is not None)

    def move_to(self, index: int, scroll: bool = True) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        if scroll:
            self._reveal()
            self.call_after_refresh(self._reveal)  # by then a new length has taken effect
        self.refresh()
        self._moved()

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.action_move(step * max(self.size.height - 1, 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + self.scroll_offset.y) < self.count:
            with guarded(self):
                self.move_to(index)
            if event.chain == self.clicks_to_choose:
                self.app.simulate_key("enter")

    def render_line(self, y: int) -> Strip:
        index, (width, height) = y + self.scroll_offset.y, self.scrollable_content_region.size
        if not self.count:
            lines = self._empty(width, height)
            content = lines[y] if y < len(lines) else BLANK
        elif index >= self.count:
            content = BLANK
        else:
            here = index == self.cursor
            content = line(("▌" if here else " ", "$primary"), self._row(index, width - 2)).truncate(width, pad=True)
            content = content.stylize_before("on $cursor") if here else content
        strips = Visual.to_strips(self, content, width, 1, self.visual_style, pad=True) if content else []
        return strips[0] if strips else Strip.blank(width, self.visual_style.rich_style)

    def _reveal(self) -> None:
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True, force=True)
