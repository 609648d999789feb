"""The document under review with its proposals, or else why there is none."""

from textual.content import Content

from zsdc_tui.app.drawing import MUTED, folded, hint, line, notice, paragraph, plain, progress_bar
from zsdc_tui.app.feed import Feed
from zsdc_tui.app.session import Session
from zsdc_tui.app.widgets.bars import describe
from zsdc_tui.app.widgets.reader import Reader
from zsdc_tui.app.widgets.standing import DIGITS

_ENDINGS = {
    "default": ("Nothing is left to ask here.", "`q` chooses another queue, and `E` exports."),
    "suspects": ("No decision looks wrong.", "`q` chooses another queue."),
    "skipped": ("No skipped document is left to show.", "`q` chooses another queue."),
    "audit": ("The audit is complete.", "`Q` shows the accuracy, and `q` chooses another queue."),
}


class Card(Reader):
    def __init__(self, session: Session, feed: Feed) -> None:
        super().__init__(session, self._verdict_lines, self._empty_lines, id="reader")
        self._feed = feed

    def on_mount(self) -> None:
        self.set_interval(0.1, self._animate_wait)

    def follow(self) -> None:
        document, queue = self._feed.current, self._feed.queue
        self.show(document, self._feed.words.get(document.key) if document else None)
        title = line(f"#{document.key}" if document else "Review")
        if document and document.reason:
            title += plain(f"· asked because {document.reason}", f"not bold {MUTED}").pad_left(1)
        self.border_title = title
        self.border_subtitle = plain(queue.label or queue.kind.replace("default", ""))

    def digits(self) -> dict[str, int]:
        """A few classes keep their numbers. With more, the numbers go to the proposals on screen."""
        names, document = self._session.names, self._feed.current
        if len(names) > DIGITS:
            names = [proposal.label for proposal in document.proposals] if document else []
        return {name: number for number, name in enumerate(names, 1)}

    def _animate_wait(self) -> None:
        if self.document is None and self._session.learner.learning:
            self.refresh()

    def _verdict_lines(self, width: int, height: int) -> list[Content]:
        document = self._feed.current
        if document is None:
            return []
        lines = []
        if document.label_source in ("human", "bulk") and document.label:
            said = line(("Decided as ", MUTED), plain(document.label, f"bold {self._session.hue(document.label)}"))
            lines += folded(said + hint("." if document.in_audit else "; `a` keeps that."), width)
        if document.in_audit:
            how = "its number" if len(self._session.names) <= DIGITS else "`l`"
            ask = f"The audit is blind, so there is no proposal. Give the class with {how}, or `0` if none fits."
            return lines + folded(hint(ask), width)
        most = 3 if len(self._session.names) <= DIGITS else DIGITS
        lines += self.proposals(width, self.digits(), most) or [hint("No proposal. `l` finds a class.")]
        described = {info.name: info.description for info in self._session.classes}.get(document.label or "")
        if described and height > 20:
            lines += [line(), *paragraph(f"{document.label}: {described}", width, f"italic {MUTED}")[:2]]
        return lines

    def _empty_lines(self, width: int, height: int) -> list[Content]:
        learner, status, detail = self._session.learner, self._session.status, ""
        said: tuple[str, ...]
        if status and not status.documents + status.source_documents:
            said = "There are no documents yet.", "Press `D` for Data, and import a file."
        elif len(self._session.names) < 2:
            said = "Review needs two classes or more.", "Press `C` to name them, or `G` to discover some."
        elif detail := learner.failure or self._feed.failure:
            said = "There are no proposals.", "`r` tries again, and `S` opens Settings."
        elif self._feed.queue.kind == "default" and (learner.learning or not (status and status.has_proposals)):
            lines = notice(f"{describe(learner.progress)}…", "Proposals are on their way.", width=width, height=height)
            return [*lines, progress_bar(learner.progress, 28).pad_left((width - 28) // 2)]
        else:
            said = _ENDINGS[self._feed.queue.kind] if self._feed.exhausted else ("Choosing a document…",)
        return notice(*said, detail=detail, width=width, height=height)
