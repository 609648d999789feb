"""A list of documents, read from the store a page at a time."""

from collections.abc import Callable, Sequence

from textual.content import Content

from zsdc_tui import Document
from zsdc_tui.app.background import Background
from zsdc_tui.app.drawing import BAD, GOOD, MUTED, WARN, cell, line, widest
from zsdc_tui.app.session import Session
from zsdc_tui.app.widgets.canvas import Draw
from zsdc_tui.app.widgets.rows import Rows
from zsdc_tui.sdk import Ints

MARGIN = 40  # rows read beyond those in view
_MARKS = {"human": ("✓", GOOD), "bulk": ("≡", WARN), "selected": ("●", "$accent"), "model": ("○", MUTED)}


class Listing(Rows):
    def __init__(self, session: Session, empty: Draw, moved: Callable[[], object]) -> None:
        super().__init__(self._line, "Documents", empty=empty, moved=moved)
        self._session, self._reading = session, Background(self)
        self.keys: Sequence[int] | Ints = ()
        self._read: dict[int, Document] = {}
        self._asked = range(0)
        self._names = 1

    @property
    def document(self) -> Document | None:
        return self._read.get(int(self.keys[self.cursor])) if self.count else None

    def put(self, keys: Ints) -> None:
        self.keys, self._asked = keys, range(0)
        self.show(len(keys), 0)

    def reread(self) -> None:
        top = self.scroll_offset.y
        self._fetch(top if top <= self.cursor < top + self.size.height + MARGIN else self.cursor)

    def _fetch(self, index: int) -> None:
        self._asked = range(max(index - MARGIN, 0), index + self.size.height + MARGIN)
        keys = [*self.keys[self._asked.start : self._asked.stop], *self.keys[self.cursor : self.cursor + 1]]
        self._reading.run(lambda: self._session.project.documents.get(keys), self._fetched)

    def _fetched(self, documents: list[Document]) -> None:
        self._read = {document.key: document for document in documents}
        self._names = widest([*self._session.names, "in audit"], max(self.size.width // 4, 8))
        self.move_to(self.cursor, scroll=False)

    def _line(self, index: int, width: int) -> Content:
        if index not in self._asked:
            self._fetch(index)
        document = self._read.get(int(self.keys[index]))
        if document is None:
            return line(("…", MUTED))
        mark = _MARKS.get(document.label_source or "", (" ", ""))
        by_machine = document.label_source in ("selected", "model")
        row = line(
            ("✗", BAD) if document.rejected and by_machine else mark,
            " ",
            cell(
                document.label or ("in audit" if document.in_audit else "–"),
                self._names,
                self._session.hue(document.label),
            ),
            (f" {document.confidence:4.0%}  " if by_machine else " " * 7, MUTED),
        )
        return row + cell(document.text, width - row.cell_length)
