"""Review: one document at a time."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from zsdc_tui import Document
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.class_picker import ClassPicker
from zsdc_tui.app.dialogs.queue_picker import QueuePicker
from zsdc_tui.app.feed import Feed, Queue
from zsdc_tui.app.screens.tab import UNDO_KEYS, Tab
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets import standing
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.card import Card
from zsdc_tui.app.widgets.standing import DIGITS


class ReviewScreen(Tab):
    TAB = "review"
    NEEDS_ALL = False
    ABOUT = (
        "zsdc asks about the documents that teach it most, and learns behind your keys. Each answer is on disk "
        "before the next document appears. Coloured words speak for the class of that colour."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a,enter", "accept", "accept", "Accept the proposal", "a"),
        key("x", "reject", "reject", "Reject: it is not this class"),
        key("1", "number(1)", "class", "Give the class with that number", "1-9"),
        *(key(str(number), f"number({number})") for number in range(2, DIGITS + 1)),
        key("l", "find", "find", "Find a class by typing, or make a new one"),
        key("0", "nothing_fits", "none fits", "No class fits this document"),
        key("space", "skip", "skip", "Skip for now"),
        *UNDO_KEYS,
        key("q", "queue", "queue", "Choose the queue: informative, a class, suspects, skipped, audit"),
        key("p", "page", "page", "Review a page of one class's proposals at once"),
        key("slash", "browse('search')", "search", "Search all documents"),
        key("s", "browse('similar')", "similar", "Show similar documents"),
        key("h", "browse('history')", "history", "Find and change an earlier decision"),
        key("down,j", "scroll(1)", tooltip="Scroll a long document", display="↑↓"),
        key("up,k", "scroll(-1)"),
        key("pagedown,right", "leaf(1)"),
        key("pageup,left", "leaf(-1)"),
        key("r", "retry", "try again", "Try learning again"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.feed = Feed(self, self.project, self._show)
        self.reader = Card(session, self.feed)
        self._decisions: list[standing.Decided] = []
        self._proposed: dict[int, str] = {}
        self._labelled = 0
        self._by_size: list[str] = []
        self._recalling = Background(self)
        self._lessons, self._names, self._settled = -1, session.names, True
        self._panes = (
            Canvas(
                lambda width, height: standing.class_lines(session, self._by_size, width, height),
                "Classes",
                id="classes",
            ),
            Canvas(lambda width, _: standing.progress_lines(session.status, width), "Progress", id="progress"),
            Canvas(
                lambda width, _: standing.decision_lines(session, self._decisions, self._proposed, width),
                "Just decided",
                id="decided",
            ),
        )

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(*self._panes[:2], id="side")
            yield Vertical(self.reader, self._panes[2])

    def start(self) -> None:
        self._show()

    def arrive(self) -> None:
        """The document on screen may have been answered, or its classes changed, from another tab."""
        shown = self.feed.current
        now = self.project.documents.get([shown.key])[0] if shown else None
        untouched = shown and now and _answered(shown) == _answered(now) and self._names == self.session.names
        queue = self.feed.queue
        self.begin(queue if queue.label in (None, *self.session.names) else Queue(), first=shown if untouched else None)

    def begin(self, queue: Queue, first: Document | None = None) -> None:
        if queue.kind == "audit" and not self.project.audit.report().drawn:
            self.project.audit.draw()
            self.session.changed()
        self._names = self.session.names
        self.feed.restart(queue, first)
        self.feed.refill()

    def reload(self) -> None:
        learner, status = self.session.learner, self.session.status
        if self.feed.running_low or learner.lessons != self._lessons:
            self._lessons = learner.lessons
            self.feed.refill()
        self._recalling.run(lambda: standing.latest_decisions(self.project, 8), self._recalled)
        if status and status.settled and not self._settled:
            self.say("More review has stopped changing the labels. An audit will tell how good they are: press q.", 10)
        self._settled = bool(status and status.settled)
        labelled = sum(found.documents for found in self.session.by_class.values())
        if labelled != self._labelled:  # and not at each answer, or the list would keep jumping
            self._labelled = labelled
            self._by_size = sorted(self.session.by_class, key=lambda name: -self.session.by_class[name].documents)
        partial = status and status.has_proposals and status.unlabelled > labelled
        self._panes[0].border_title = f"Classes · of {labelled:,}" if partial else "Classes"
        for pane in self._panes[:2]:
            pane.refresh()
        if not self.feed.current:
            self._show()
            if learner.failure:
                self.app.clear_notifications()  # the card says the same

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        blind = bool(self.feed.current and self.feed.current.in_audit)
        return {
            "accept": not blind,
            "reject": not blind,
            "page": not blind,
            "nothing_fits": blind,
            "number": not blind or len(self.session.names) <= DIGITS,
            "retry": not self.feed.current and bool(self.session.learner.failure or self.feed.failure),
        }.get(action, True)

    def action_accept(self) -> None:
        if label := self._offer():
            self._decide(label)

    def action_reject(self) -> None:
        if (label := self._offer()) and self.feed.current:
            self.project.review.reject(self.feed.current.key, label)
            self._move_on()

    def action_number(self, number: int) -> None:
        for label, digit in self.reader.digits().items():
            if digit == number:
                self._decide(label)

    def action_give(self, position: int) -> None:
        self._decide(self.session.names[position])

    def action_nothing_fits(self) -> None:
        self._decide(None)

    def action_find(self) -> None:
        if document := self.feed.current:
            self.open(ClassPicker(self.session, f"The class of #{document.key}", self._decide, document))

    def action_skip(self) -> None:
        if self.feed.current:
            self.project.review.skip(self.feed.current.key)
            self.feed.defer()
            self._move_on()

    def action_undo(self) -> None:
        self.took_step(step := self.project.review.undo(), "undo")
        if step and len(step.keys) == 1:
            self.action_revisit(step.keys[0], "you took your answer back")
        self.feed.refill()

    def action_redo(self) -> None:
        self.took_step(step := self.project.review.redo(), "redo")
        if step and self.feed.current and self.feed.current.key in step.keys:
            self.feed.advance()
        self.feed.refill()

    def action_revisit(self, number: int, reason: str = "you chose it") -> None:
        self.feed.put_back(replace(self.project.documents.get([number])[0], reason=reason))

    def action_queue(self) -> None:
        self.open(QueuePicker(self.session, self.feed.queue, self.begin))

    def action_page(self) -> None:
        from zsdc_tui.app.screens.sheet import SheetScreen

        if label := self.feed.queue.label or self._offer():
            self.shell.go(SheetScreen).begin(label)

    def action_browse(self, what: str) -> None:
        from zsdc_tui.app.screens.data import DataScreen
        from zsdc_tui.app.search import Search

        if what == "search":
            self.shell.go(DataScreen).action_search()
        elif what == "history":
            self.shell.go(DataScreen).find(Search(source="decided", order="newest-decision"))
        elif self.feed.current:
            self.shell.go(DataScreen).find(Search(like=self.feed.current.key))

    def action_scroll(self, lines: int) -> None:
        self.reader.scroll_text(lines)

    def action_retry(self) -> None:
        self.session.learner.failure = ""
        self.session.changed()
        self.begin(self.feed.queue)

    def _offer(self) -> str | None:
        """What accepting would say: the decision that stands, or else the best proposal."""
        document = self.feed.current
        return document.label if document and not document.in_audit else None

    def _decide(self, label: str | None) -> None:
        if document := self.feed.current:
            self.project.review.decide(document.key, label)
            if offered := self._offer():
                self._proposed[document.key] = offered
            self._move_on()

    def _move_on(self) -> None:
        self.feed.advance()
        self.call_after_refresh(self.perform, self.session.changed)  # the next document is painted first

    def _recalled(self, decisions: list[standing.Decided]) -> None:
        if decisions != self._decisions:
            self._decisions = decisions
            self._panes[2].refresh()

    def _show(self) -> None:
        document, before = self.feed.current, self.reader.document
        self.reader.follow()
        if not (document and before and document.in_audit == before.in_audit) and self.ready.is_set():
            self.refresh_bindings()


def _answered(document: Document) -> object:
    decided = document.label if document.label_source in ("human", "bulk") else None
    return decided, document.rejected, document.in_audit
