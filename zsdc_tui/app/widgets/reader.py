"""One document to read, with the words behind its proposals picked out."""

import re
from collections.abc import Mapping
from itertools import islice

from textual import events
from textual.content import Content

from zsdc_tui import Document
from zsdc_tui.app.background import Background
from zsdc_tui.app.drawing import BAD, BLANK, MUTED, bar, cell, clickable, line, plain, widest, wrap
from zsdc_tui.app.session import Session
from zsdc_tui.app.widgets.canvas import Canvas, Draw
from zsdc_tui.display import printable

Words = Mapping[str, list[str]]  # by class
WIDEST_TEXT = 110  # longer lines are hard to read


class Reader(Canvas):
    """The text scrolls above `below`, which stays in view. Only the lines on screen are ever wrapped."""

    def __init__(self, session: Session, below: Draw, empty: Draw, *, id: str | None = None) -> None:
        super().__init__(self._lines, "Document", id=id)
        self._session, self._below, self._empty = session, below, empty
        self.document: Document | None = None
        self.words: Words = {}
        self._hues: dict[str, str] = {}
        self._text = ""
        self._top = self._room = 0
        self._more = False
        self._explaining = Background(self)

    def show(self, document: Document | None, words: Words | None = None) -> None:
        if not (document and self.document and document.key == self.document.key):
            self._top, self._text = 0, re.sub(r"\n\s*\n\s*\n", "\n\n", _readable(document))
        self.document, self.words = document, words or {}
        self._hues = self._session.distinct_hues([p.label for p in document.proposals] if document else [])
        self.refresh()

    def explain(self) -> None:
        """Looks up the words of the document on show, for a screen that has not fetched them ahead."""
        document, browser = self.document, self._session.project.documents

        def found(words: Words) -> None:
            if document is self.document:
                self.show(document, words)

        if document:
            self._explaining.run(lambda: browser.explain(document), found, lambda error: None)

    def scroll_text(self, lines: int) -> None:
        if lines < 0 or self._more:
            self._top = max(0, self._top + lines)
            self.refresh()

    def turn_page(self, step: int) -> None:
        self.scroll_text(step * max(self._room - 2, 1))

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self.scroll_text(2)

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self.scroll_text(-2)

    def proposals(self, width: int, digits: Mapping[str, int], most: int) -> list[Content]:
        """A line for each class that is in the running. One that has a digit can be clicked."""
        assert self.document
        shown = self.document.proposals[:most]
        # A name is read whole even if that moves the bars, or leaves no room for the words.
        names = max(min(self._session.name_width, width // 3), widest([p.label for p in shown], width - 14))
        length = 12 if width - names > 40 else max(min(6, width - names - 10), 1)
        lines = []
        for label, confidence in shown:
            hue, offered = self._hues[label], label == self.document.label  # what accepting would say
            row = line(
                ("▶ " if offered else "  ", hue),
                (f"{digits[label]} " if label in digits else "", "bold $primary"),
                cell(label, names, f"bold {hue}" if offered else ""),
                " ",
                bar(confidence, length, hue),
                (f" {confidence:4.0%}  ", "bold" if offered else MUTED),
            )
            row += cell(", ".join(self.words.get(label, ())), width - row.cell_length, MUTED)
            lines.append(clickable(row, f"screen.number({digits[label]})") if label in digits else row)
        if self.document.rejected:
            lines.append(line(("✗ not ", BAD), plain(", ".join(self.document.rejected), MUTED)))
        return lines

    def _lines(self, width: int, height: int) -> list[Content]:
        if self.document is None:
            return list(self._empty(width, height))
        below = self._below(width, height)
        self._room = room = max(height - len(below) - 1, 1)
        spans = list(islice(wrap(self._text, min(width, WIDEST_TEXT)), self._top + room + 1))
        self._top = min(self._top, max(len(spans) - room, 0))
        self._more = len(spans) > self._top + room
        spans = spans[self._top : self._top + room]
        lines = self._highlighted(spans) if spans else []
        # Short texts get the same room, so that the proposals stay where the eye expects them.
        lines += [BLANK] * (min(room, 4) - len(lines))
        gap = BLANK
        if self._more or self._top:
            marks = "↑" * bool(self._top) + "↓" * self._more
            gap = line((f"{marks} {spans[-1][1] / len(self._text):.0%} ".rjust(width), MUTED))
        return [*lines, gap, *below]

    def _highlighted(self, spans: list[tuple[int, int]]) -> list[Content]:
        first = spans[0][0]
        visible = Content(self._text[first : spans[-1][1]])
        for label, words in islice(self.words.items(), 3):
            if words and label in self._hues:
                pattern = re.compile("|".join(map(_standing_alone, sorted(words, key=len, reverse=True))), re.I)
                visible = visible.highlight_regex(pattern, style=f"bold {self._hues[label]}")
        return [visible[start - first : end - first].rstrip() for start, end in spans]


def _standing_alone(word: str) -> str:
    """A pattern that finds neither a part of a Latin word, nor a single kanji inside a compound."""
    inside = "[a-z]" if word.isascii() else "[一-龥]" if len(word) == 1 else ""
    return f"(?<!{inside}){re.escape(word)}(?!{inside})" if inside else re.escape(word)


def _readable(document: Document | None) -> str:
    return printable(document.text).replace("\t", "  ").strip() if document else ""
