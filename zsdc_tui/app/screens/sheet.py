"""A page of one class's proposals: strike the wrong ones, and accept the rest."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui import Answer, Document
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.class_picker import ClassPicker
from zsdc_tui.app.drawing import BAD, GOOD, MUTED, WARN, cell, counted, line, notice, plain
from zsdc_tui.app.screens.tab import LEAF_KEYS, UNDO_KEYS, Tab
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.reader import Reader
from zsdc_tui.app.widgets.rows import Rows

MOST = 20


class SheetScreen(Tab):
    TAB = "review"
    ABOUT = (
        "Proposals for one class, no more than fit on the screen. Nothing is recorded until `a`, which accepts those "
        "not struck and rejects the struck ones, as one step for undo."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("x,space,enter", "strike", "strike", "Strike a wrong one, or take that back", "x"),
        key("a", "accept", "accept the rest", "Accept the rest, and turn the page"),
        key("l", "relabel", "relabel", "Give this one another class"),
        key("c", "choose", "class", "Review another class"),
        key("p,escape", "back", "one by one", "Back to one document at a time", "p"),
        *UNDO_KEYS,
        *LEAF_KEYS,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Rows(self._row, "Page", empty=self._empty_lines, moved=self._moved)
        self.reader = Reader(session, self._detail_lines, lambda width, height: [], id="detail")
        self.label = ""
        self.documents: list[Document] = []
        self._verdicts: dict[int, str | None] = {}  # by key: None if struck, or else another class
        self._fetching, self._waiting = Background(self), True

    def body(self) -> ComposeResult:
        yield self.rows
        yield self.reader

    def begin(self, label: str) -> None:
        def fetched(documents: list[Document]) -> None:
            if label == self.label:
                self.documents, self._waiting = documents, False
                self._fit(0)
                self.call_after_refresh(self._fit)

        self.label, self.documents, self._verdicts, self._waiting = label, [], {}, True
        self._fetching.run(lambda: self.project.review.queue(MOST, label=label), fetched)
        self._fit(0)

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit)

    def action_strike(self) -> None:
        if self.rows.count:
            number = self.documents[self.rows.cursor].key
            if number in self._verdicts:
                del self._verdicts[number]
            else:
                self._verdicts[number] = None
            self.rows.action_move(1)

    def action_relabel(self) -> None:
        if document := self.reader.document:

            def relabel(label: str) -> None:
                self._verdicts[document.key] = label
                self.rows.action_move(1)

            self.open(ClassPicker(self.session, f"The class of #{document.key}", relabel, document))

    def action_accept(self) -> None:
        verdicts = {d.key: self._verdicts.get(d.key, self.label) for d in self.documents[: self.rows.count]}
        answers = [Answer(number, label or self.label, reject=label is None) for number, label in verdicts.items()]
        if count := self.project.review.answer(answers):
            self.say(f"Recorded {counted(count, 'decision')}.", 1.5)
            self.session.changed()
            self.begin(self.label)

    def action_choose(self) -> None:
        self.open(ClassPicker(self.session, "A page of", self.begin))

    def action_back(self) -> None:
        self.shell.action_go("review")

    def action_undo(self) -> None:
        self.took_step(self.project.review.undo(), "undo")
        self.begin(self.label)

    def action_redo(self) -> None:
        super().action_redo()
        self.begin(self.label)

    def _fit(self, cursor: int | None = None) -> None:
        """Only what is in view can be accepted."""
        self.rows.show(min(len(self.documents), self.rows.size.height), cursor)

    def _moved(self) -> None:
        hue = self.session.hue(self.label)
        self.rows.border_title = line("Are all these ", plain(self.label, hue), "?")
        document = self.documents[self.rows.cursor] if self.rows.count else None
        self.reader.border_title = f"#{document.key}" if document else "Document"
        self.reader.show(document)
        self.reader.explain()

    def _row(self, index: int, width: int) -> Content:
        document = self.documents[index]
        verdict = self._verdicts.get(document.key, self.label)
        if verdict is None:
            return line(("✗ ", BAD), cell(document.text, width - 2).rstrip().stylize(f"strike {MUTED}"))
        mark = line(("✓ ", GOOD))
        if verdict != self.label:
            mark = line(("✎ ", WARN), plain(verdict, self.session.hue(verdict)), "  ")
        return mark + cell(document.text, width - mark.cell_length)

    def _detail_lines(self, width: int, height: int) -> list[Content]:
        return self.reader.proposals(width, {}, 3 if height > 8 else 2)

    def _empty_lines(self, width: int, height: int) -> list[Content]:
        if self._waiting:
            return notice("Choosing documents…", width=width, height=height)
        return notice("No proposal of this class is left.", "`c` chooses another class.", width=width, height=height)
