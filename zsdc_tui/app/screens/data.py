"""Data: import, search, browse, and label what was found."""

from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui import Document, Project
from zsdc_tui.app.background import Background, explain
from zsdc_tui.app.dialogs.class_picker import ClassPicker
from zsdc_tui.app.dialogs.file_picker import FilePicker
from zsdc_tui.app.dialogs.filters import Filters
from zsdc_tui.app.dialogs.importing import ImportDialog
from zsdc_tui.app.dialogs.message import Confirm
from zsdc_tui.app.dialogs.prompt import TextField
from zsdc_tui.app.drawing import MUTED, cell, counted, notice, plain
from zsdc_tui.app.screens.review import ReviewScreen
from zsdc_tui.app.screens.tab import LEAF_KEYS, UNDO_KEYS, Tab
from zsdc_tui.app.search import Search
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.listing import Listing
from zsdc_tui.app.widgets.reader import Reader
from zsdc_tui.sdk import Ints
from zsdc_tui.workflow.cells import cell_text

_SOURCES = {
    "human": "labelled by a person",
    "bulk": "labelled in bulk",
    "selected": "selected for training",
    "model": "a best guess, not selected",
}


class DataScreen(Tab):
    TAB = "data"
    ABOUT = (
        'Every document. A search finds those with all its words; put a phrase in "quotes". '
        "✓ a person's label, ≡ in bulk, ● selected for training, ○ a best guess, ✗ a proposal was rejected."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "search", "search", "Search for words and phrases"),
        key("enter", "enter", tooltip="Open the document in Review", display="enter"),
        key("down", "leave_field", "results", display="↓"),
        key("f", "filter", "filter", "Filter by class, source, confidence or your own columns"),
        key("escape", "clear", "clear", "Clear the search and the filters", "esc"),
        key("l", "label", "label", "Give this document a class"),
        key("L", "label_all", "label all", "Label all the results in one step, marked bulk", "L"),
        key("i", "import", "import", "Import a file"),
        key("s", "similar", "similar", "Show similar documents"),
        key("a", "accept", tooltip="Accept this document's proposal"),
        *UNDO_KEYS,
        *LEAF_KEYS,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = Search()
        self.field = TextField(placeholder='/ Search words or "a phrase"')
        self.listing = Listing(session, self._empty_lines, self._moved)
        self.reader = Reader(session, self._detail_lines, lambda width, height: [], id="detail")
        self._finding, self._preparing = Background(self), Background(self)
        self._listed: Search | None = None
        self._failure = ""
        self._wants_field = False

    def body(self) -> ComposeResult:
        yield self.field
        yield self.listing
        yield self.reader

    def start(self) -> None:
        self.set_focus(self.field if self._wants_field else self.listing)

    def arrive(self) -> None:
        known = self.search.label in ("", *self.session.names)
        self.find(self.search if known else replace(self.search, label=""), keep_place=True)
        self._preparing.run(self.project.documents.prepare_search, lambda _: None)

    def reload(self) -> None:
        self.listing.reread()

    def find(self, search: Search, keep_place: bool = False) -> None:
        """The results stay as they are while they are being labelled; only a new search changes them."""
        self.search = search
        if self.field.text != search.query:
            self.field.put(search.query)

        def found(keys: Ints) -> None:
            place = self.listing.cursor if keep_place and search == self._listed else 0
            self._listed, self._failure = search, ""
            self.listing.put(keys)
            self.listing.move_to(place)
            about = " · ".join(filter(None, [counted(len(keys), "document"), search.describe()]))
            self.listing.border_title = plain(about)
            self.refresh_bindings()

        def failed(error: Exception) -> None:
            self._failure, self._listed = explain(error), search
            self.listing.show(0)

        self.listing.border_title = "Searching…"
        self._finding.run(lambda: search.run(self.project), found, failed)

    def on_input_changed(self) -> None:
        if self.field.text != self.search.query:
            self.find(replace(self.search, query=self.field.text))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave_field":
            return self.focused is self.field
        if action in ("search", "leaf"):
            return self.focused is not self.field
        if action == "clear":
            return self.focused is self.field or self.search != Search()
        return action not in ("label", "label_all", "similar", "accept") or self.listing.count > 0

    def action_search(self) -> None:
        self._wants_field = True
        if self.ready.is_set():
            self.set_focus(self.field)

    def action_leave_field(self) -> None:
        self.set_focus(self.listing)

    def action_clear(self) -> None:
        self.find(replace(self.search, query="") if self.focused is self.field else Search())
        self.action_leave_field()

    def action_enter(self) -> None:
        if self.focused is self.field:
            self.action_leave_field()
        elif document := self.listing.document:
            self.shell.go(ReviewScreen).action_revisit(document.key)

    def action_filter(self) -> None:
        columns = [name for name in self.project.documents.columns if name not in self.session.hidden_columns]
        self.open(Filters(self.search, self.session.names, columns, self.find))

    def action_similar(self) -> None:
        if document := self.listing.document:
            self.find(Search(like=document.key))

    def action_accept(self) -> None:
        if (document := self.listing.document) and document.label:
            self._decide(document, document.label)

    def action_label(self) -> None:
        if document := self.listing.document:
            heading = f"The class of #{document.key}"
            self.open(ClassPicker(self.session, heading, lambda label: self._decide(document, label), document))

    def action_label_all(self) -> None:
        if self._listed is not self.search:
            return  # the list on screen is about to change
        keys, review = self.listing.keys, self.project.review

        def label(name: str) -> None:
            def done(count: int) -> None:
                self.say(f"Labelled {counted(count, 'document')} as {name}. Press u to undo.")
                self.session.changed()

            self.job("Labelling", lambda: review.label_all(keys, name), done)

        def confirm(name: str, count: int) -> None:
            text = f"Label {counted(count, 'document')} as {name}, unread? They are marked bulk; u takes all back."
            if count < len(keys):
                text += f"\n\n{len(keys) - count:,} more stay as they are, being decided already or in the audit."
            self.open(Confirm("Label all results", text, lambda: label(name)))

        def chosen(name: str) -> None:
            self.job("Counting", lambda: len(review.open_to_bulk(keys, name)), lambda count: confirm(name, count))

        self.open(ClassPicker(self.session, f"One class for {counted(len(keys), 'document')}", chosen))

    def action_import(self) -> None:
        self.open(FilePicker("Import", self.preview))

    def preview(self, file: Path) -> None:
        self.open(ImportDialog(file, lambda: self.project, self._imported, self.session))

    def _imported(self, _: Project) -> None:
        self.session.changed()
        self.find(Search())

    def _decide(self, document: Document, label: str) -> None:
        self.project.review.decide(document.key, label)
        self.listing.action_move(1)
        self.listing.reread()
        self.session.changed()

    def _moved(self) -> None:
        document = self.listing.document
        if document == self.reader.document:
            return
        self.reader.show(document)
        about = [f"#{document.key}", _SOURCES.get(document.label_source or "")] if document else ["Document"]
        about += ["source document"] * bool(document and document.is_source)
        self.reader.border_title = plain(" · ".join(filter(None, about)))
        self.reader.explain()

    def _detail_lines(self, width: int, height: int) -> list[Content]:
        document = self.reader.document
        if document is None or (document.in_audit and not document.label):
            return []  # a column may hold the answer
        own = [
            f"{name}: {cell_text(value)[:60]}"
            for name, value in document.columns.items()
            if name not in self.session.hidden_columns and value is not None
        ]
        proposals = self.reader.proposals(width, {}, 3 if height > 9 else 1)
        return proposals + [cell(" · ".join(own), width, MUTED)] * bool(own)

    def _empty_lines(self, width: int, height: int) -> list[Content]:
        if self._failure:
            return notice("The search failed.", "`esc` clears it.", detail=self._failure, width=width, height=height)
        if self._listed is None:
            return notice("Reading…", width=width, height=height)
        if self._listed == Search():
            formats = "CSV, Excel, JSON, Parquet, plain text or a folder"
            return notice("There are no documents yet.", f"`i` imports {formats}.", width=width, height=height)
        return notice("Nothing matches.", "`esc` clears the search and the filters.", width=width, height=height)
