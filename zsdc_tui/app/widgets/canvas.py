"""A pane that is drawn by a function, so that changing it needs no layout."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

Draw = Callable[[int, int], Sequence[Content]]  # from a width and a height


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, draw: Draw, title: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane" if title else "")
        self._draw = draw
        self.auto_links = False
        self.border_title = title or None

    def render(self) -> Content:
        width, height = self.size
        return Content("\n").join(self._draw(width, height)[:height] if width > 0 else [])
