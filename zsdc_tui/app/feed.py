"""The documents that Review shows next, fetched ahead so that a key never waits for a model."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.dom import DOMNode

from zsdc_tui import Document, Project
from zsdc_tui.app.background import Background, explain
from zsdc_tui.app.widgets.reader import Words
from zsdc_tui.workflow.review import QueueKind

AHEAD = 24


@dataclass(frozen=True)
class Queue:
    kind: QueueKind = "default"
    label: str | None = None


class Feed:
    """Only `advance`, `put_back` and `restart` change the document on screen."""

    def __init__(self, owner: DOMNode, project: Project, changed: Callable[[], None]) -> None:
        self._project, self._changed = project, changed
        self._fetching, self._explaining = Background(owner), Background(owner)
        self.queue = Queue()
        self.current: Document | None = None
        self.words: dict[int, Words] = {}
        self.exhausted = False
        self.failure = ""
        self._ahead: list[Document] = []
        self._returned: list[Document] = []  # pushed aside by an undo; they come back first
        self._passed: list[str] = []  # texts, since a copy of an answered text is answered too
        self._deferred: list[int] = []
        self._round = 0

    @property
    def running_low(self) -> bool:
        return len(self._ahead) < AHEAD * 2 // 3

    def restart(self, queue: Queue, first: Document | None = None) -> None:
        self.queue, self.current, self._ahead, self._returned, self._deferred = queue, first, [], [], []
        self.exhausted, self.failure, self._round = False, "", self._round + 1
        self._changed()

    def advance(self) -> None:
        if self.current:
            self._passed.append(self.current.text)
        self.current = None
        self._fill()

    def defer(self) -> None:
        """Among the skipped, one that is skipped again would otherwise come straight back."""
        if self.current and self.queue.kind == "skipped":
            self._deferred.append(self.current.key)

    def put_back(self, document: Document) -> None:
        waiting = [self.current, *self._returned] if self.current else self._returned
        self._returned = [other for other in waiting if other.key != document.key]
        self._ahead = [other for other in self._ahead if other.key != document.key]
        self.current = document
        self._changed()
        self._explain()

    def refill(self) -> None:
        queue, round, passed = self.queue, self._round, len(self._passed)
        held = [document.key for document in (self.current, *self._returned) if document] + self._deferred

        def fetched(documents: list[Document]) -> None:
            if round == self._round:
                gone = {*self._passed[passed:], *(d.text for d in (self.current, *self._returned) if d)}
                self._ahead = [document for document in documents if document.text not in gone]
                self.exhausted, self.failure = not documents and passed == len(self._passed), ""
                self._fill()
                self._explain()

        def failed(error: Exception) -> None:
            if round == self._round:
                self.failure = explain(error)
                self._changed()

        review = self._project.review
        self._fetching.run(lambda: review.queue(AHEAD, queue.kind, label=queue.label, exclude=held), fetched, failed)

    def _fill(self) -> None:
        if self.current is None:
            waiting = self._returned or self._ahead
            self.current = waiting.pop(0) if waiting else None
            self._changed()

    def _explain(self) -> None:
        """The words on screen stay as they are; those of the documents ahead follow the latest model."""
        shown = [self.current] if self.current and self.current.key not in self.words else []
        documents, browser = [*shown, *self._ahead[: AHEAD // 2 + 1]], self._project.documents

        def explained(words: dict[int, Words]) -> None:
            held = {d.key: self.words[d.key] for d in (self.current, *self._returned) if d and d.key in self.words}
            self.words = words | held
            if self.current and self.current.key not in held:
                self._changed()

        def look_up() -> dict[int, Words]:
            return {document.key: browser.explain(document) for document in documents}

        # Words are a nicety, and a class may have been renamed meanwhile.
        self._explaining.run(look_up, explained, lambda error: None)
