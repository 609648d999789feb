"""Quality: how good the labels are, what is selected, and a classifier to try."""

from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Grid
from textual.content import Content

from zsdc_tui import Accuracy, AuditReport
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.message import Report
from zsdc_tui.app.dialogs.predicting import Predicting
from zsdc_tui.app.drawing import BLANK, GOOD, MUTED, WARN, bar, cell, columns, folded, hint, line, notice, spread
from zsdc_tui.app.feed import Queue
from zsdc_tui.app.screens.data import DataScreen
from zsdc_tui.app.screens.review import ReviewScreen
from zsdc_tui.app.screens.tab import Tab
from zsdc_tui.app.search import Search
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.matrix import Matrix
from zsdc_tui.app.widgets.threshold import BINS, Threshold
from zsdc_tui.workflow.audit import SIZE
from zsdc_tui.workflow.quality import Confusion, Margins

_Measures = tuple[AuditReport, Margins | None, Confusion | None]


class QualityScreen(Tab):
    TAB = "quality"
    ABOUT = (
        "Only an audit measures accuracy: a random sample that you label blind and that is never learned from. "
        "A margin is how far a proposal leads the next class; those above the threshold are selected for training."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "audit", "audit", "Answer the audit, or draw a larger one"),
        key("t", "train", "train", "Train a classifier and try it"),
        key("tab,shift+tab", "other_pane", "pane", "Switch between the threshold and the matrix", "tab"),
        key("w", "notes", "warnings", "Read what zsdc has noticed"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.audit: AuditReport | None = None
        self.threshold, self.matrix = Threshold(session, self._keep), Matrix(session, self._browse)
        self._panes = Canvas(self._accuracy_lines, "Accuracy"), Canvas(self._curve_lines, "Labels changed by answers")
        self._measuring = Background(self)

    def body(self) -> ComposeResult:
        yield Grid(*self._panes, self.threshold, self.matrix)

    def reload(self) -> None:
        status, quality = self.session.status, self.project.quality
        proposed = bool(status and status.has_proposals and len(self.session.names) > 1)

        def measure() -> _Measures:
            audit = self.project.audit.report()
            return (audit, quality.margins(BINS), quality.confusion()) if proposed else (audit, None, None)

        self._measuring.run(measure, self._measured)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "notes" or bool(self.session.status and self.session.status.notes)

    def action_other_pane(self) -> None:
        self.set_focus(self.matrix if self.focused is self.threshold else self.threshold)

    def action_audit(self) -> None:
        if self.audit and self.audit.answered == self.audit.drawn:
            self.project.audit.draw(self.audit.drawn + SIZE)
            self.session.changed()
        self.shell.go(ReviewScreen).begin(Queue("audit"))

    def action_train(self) -> None:
        self.job("Training", self.caught_up(self.project.train), lambda m: self.open(Predicting(self.session, m)))

    def action_notes(self) -> None:
        assert self.session.status
        self.open(Report("Noticed", "\n\n".join(self.session.status.notes)))

    def _keep(self, threshold: float) -> None:
        self.project.configure({f"{self.project.configuration.plugins['selector']}.threshold": threshold})
        self.session.changed()
        self.say(f"The threshold is now {threshold:g}.", 2)

    def _browse(self, keys: list[int], name: str) -> None:
        self.shell.go(DataScreen).find(Search(among=np.array(keys), among_name=name))

    def _measured(self, measures: _Measures) -> None:
        self.audit, margins, confusion = measures
        self.threshold.show(margins)
        self.matrix.show(confusion)
        audit = self.audit
        self._panes[0].border_title = "Accuracy" + f" · {audit.answered} of {audit.drawn} audited" * bool(audit.drawn)
        for pane in self._panes:
            pane.refresh()
        self.refresh_bindings()

    def _accuracy_lines(self, width: int, height: int) -> list[Content]:
        audit = self.audit
        if not audit or not audit.overall:
            how = f"`a` draws {SIZE} random documents for you to label blind."
            how = "`a` goes on with the audit." if audit and audit.drawn else how
            return notice("Not measured yet.", how, width=width, height=height)
        measured = {"All labels": audit.overall, "Selected": audit.selected}
        lines = [spread(BLANK, line(("95% interval", MUTED)), width)]
        lines += [_accuracy(name, found, width, "bold") for name, found in measured.items() if found]
        if audit.added_since:
            lines += folded(hint(f"{audit.added_since:,} documents came after the draw.", WARN), width)
        weakest = sorted(audit.by_class.items(), key=lambda pair: pair[1].value)
        return [*lines, BLANK, *(_accuracy(name, found, width, self.session.hue(name)) for name, found in weakest)]

    def _curve_lines(self, width: int, height: int) -> list[Content]:
        status = self.session.status
        points = [point for point in status.curve if point.changed is not None] if status else []
        if not status or not points:
            how = "After ten answers, this shows how many other labels they changed."
            return notice("Nothing to plot yet.", how, width=width, height=height)
        room = max(width - 5, 1)
        points = points[-room:]
        each, top = min(room // len(points), 4), max(max(point.changed or 0 for point in points), 0.02)
        values = [value for p in points for value in [p.changed or 1e-9] * max(each - 1, 1) + [0] * (each > 1)]
        rows = columns(values, max(height - 2, 1), top)
        scale = [f"{top:4.0%} ", *["     "] * (len(rows) - 2), "  0% "]
        first, last = str(points[0].answers), f"{points[-1].answers} answers"
        axis = first.ljust(len(values) - len(last)) + " " if len(points) > 1 else ""
        verdict = hint("Settled: more review changes little.", GOOD) if status.settled else hint("Review still helps.")
        chart = [line((label, MUTED), (row, "$secondary")) for label, row in zip(scale, rows, strict=False)]
        return [*chart, line((f"     {axis}{last}", MUTED)), verdict]


def _accuracy(name: str, accuracy: Accuracy, width: int, style: str) -> Content:
    """The bar's lit part is the interval."""
    names = min(max(width // 3, 11), 22)
    length = max(width - names - 15, 1)
    low = min(int(accuracy.low * length), length - 1)
    interval = bar(0, length, "").stylize(GOOD, low, max(round(accuracy.high * length), low + 1))
    ends = f" {100 * accuracy.low:.0f}–{accuracy.high:.0%}".rjust(9)
    return line(cell(name, names, style), (f"{accuracy.value:5.0%} ", "bold"), interval, (ends, MUTED))
