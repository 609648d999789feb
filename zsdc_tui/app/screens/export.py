"""Export: which rows, in what format, with the counts and a preview."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content

from zsdc_tui import ExportReport, InputError, list_plugins
from zsdc_tui.app.background import Background, explain
from zsdc_tui.app.dialogs.message import Confirm, Report
from zsdc_tui.app.dialogs.prompt import whole_number
from zsdc_tui.app.drawing import BLANK, MUTED, counted, line, notice, paragraph, sized_row, spread
from zsdc_tui.app.screens.tab import Tab
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.form import Button, Field, Form, switch
from zsdc_tui.app.widgets.table import table_lines
from zsdc_tui.workflow import exporting

_ROWS = {
    "training": "Decisions and selected proposals",
    "reviewed": "Only what people labelled",
    "all": "Every document, with its best guess",
}
_SOURCES = {"human": "by people", "bulk": "by people, in bulk", "selected": "selected", "model": "best guesses"}


@dataclass(frozen=True)
class _Plan:
    file: str
    rows: exporting.Rows = "training"
    format: str = "jsonl"
    split: float | None = None
    cap: int | None = None
    balance: bool = False


class ExportScreen(Tab):
    TAB = "export"
    ABOUT = (
        "Writes your own columns with label, confidence and label_source, whole or not at all, and never over an "
        "input. With a split, answered audit documents are the test side if there are any."
    )
    BINDINGS: ClassVar[list[BindingType]] = [key("e,ctrl+s", "export", "export", "Write the file", "e")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._formats = {plugin.name: plugin for plugin in list_plugins().plugins if plugin.kind == "exporter"}
        self.plan = _Plan(str(session.output_folder / f"{session.name}-labelled.jsonl"))
        self.form = Form(self._fields, "Export")
        self.report: ExportReport | None = None
        self._panes = Canvas(self._count_lines, "Counts", id="counts"), Canvas(self._preview_lines, "First rows")
        self._previewing, self._failure = Background(self), ""

    def body(self) -> ComposeResult:
        yield self.form
        yield Horizontal(*self._panes)

    def start(self) -> None:
        self.form.rebuild()

    def reload(self) -> None:
        plan = self.plan
        self._previewing.run(
            lambda: self.project.preview_export(plan.rows, split=plan.split, cap=plan.cap, balance=plan.balance),
            self._previewed,
            lambda error: self._previewed(None, explain(error)),
        )

    def action_export(self) -> None:
        plan, path = self.plan, Path(os.path.expanduser(self.plan.file))  # noqa: PTH111 (never raises)

        def export() -> ExportReport:
            return self.project.export(
                path, plan.rows, format=plan.format, split=plan.split, cap=plan.cap, balance=plan.balance
            )

        def write() -> None:
            work = export if plan.rows == "reviewed" else self.caught_up(export)
            self.job("The export", work, lambda report: self.open(Report("Exported", str(report))))

        sides = [path.with_name(f"{path.stem}.{side}{path.suffix}") for side in ("train", "test") if plan.split]
        if taken := [str(file) for file in (path, *sides) if os.path.lexists(file)]:
            self.open(Confirm("Replace it?", f"Already there: {', '.join(taken)}", write))
        else:
            write()

    def _set(self, **changes: Any) -> None:
        self.plan = replace(self.plan, **changes)
        self.reload()

    def _set_format(self, name: str) -> None:
        extension = next(iter(self._formats[name].extensions), "").strip("/")
        self._set(format=name, file=os.path.splitext(self.plan.file)[0] + extension)  # noqa: PTH122 (keeps "./")

    def _set_file(self, file: str) -> None:
        """The format follows the extension, unless it already has that one."""
        if not Path(file).name or file == "-" or "\0" in file:
            raise InputError("The export needs a file's name.")
        formats = [self._formats[self.plan.format], *self._formats.values()]
        suffix = Path(file.removesuffix(".gz")).suffix.lower()
        self._set(file=file, format=next((p.name for p in formats if suffix in p.extensions), self.plan.format))

    def _set_split(self, text: str) -> None:
        percent = whole_number(text.rstrip("% "))
        if percent and percent > 99:
            raise InputError("The test side's share must be under 100%.")
        self._set(split=percent / 100 if percent else None)

    def _fields(self) -> list[Field | Button]:
        plan, formats = self.plan, {name: plugin.summary for name, plugin in self._formats.items()}
        return [
            Button("Export", self.action_export),
            Field("Rows", plan.rows, lambda rows: self._set(rows=rows), choices=_ROWS),
            Field("Format", plan.format, self._set_format, choices=formats),
            Field("File", plan.file, self._set_file, "Where to write"),
            Field("Test split", f"{plan.split:.0%}" if plan.split else "", self._set_split, "A share, such as 20%"),
            Field("Cap", str(plan.cap or ""), lambda text: self._set(cap=whole_number(text)), "Most rows for a class"),
            switch("Balance", plan.balance, lambda on: self._set(balance=on), "Cut every class to the smallest"),
        ]

    def _previewed(self, report: ExportReport | None, failure: str = "") -> None:
        self.report, self._failure = report, failure
        self._panes[0].border_title = counted(report.rows, "row") if report else "Counts"
        for pane in self._panes:
            pane.refresh()

    def _count_lines(self, width: int, height: int) -> list[Content]:
        report, session = self.report, self.session
        if not report:
            return []
        figures = {_SOURCES[source]: count for source, count in report.by_source.items()}
        figures["for testing"] = report.test_rows
        lines = [spread(line((name, MUTED)), line(f"{n:,}"), width) for name, n in figures.items() if n] + [BLANK]
        largest, room = max(report.by_class.values(), default=0), height - len(lines)
        shown = list(report.by_class.items())[: room if len(report.by_class) <= room else max(room - 1, 0)]
        lines += [sized_row(name, session.name_width, size, largest, width, session.hue(name)) for name, size in shown]
        return lines + [line((f"{len(report.by_class) - len(shown)} more", MUTED))] * (
            len(shown) < len(report.by_class)
        )

    def _preview_lines(self, width: int, height: int) -> list[Content]:
        report = self.report
        if not report:
            title = "There is no preview." if self._failure else "Counting…"
            return notice(title, detail=self._failure, width=width, height=height)
        if not report.first_rows:
            return notice("No row to write yet.", "`R` reviews some documents.", width=width, height=height)
        first = ["text", "label", "label_source", "confidence"]
        columns = [
            name for name in dict.fromkeys([*first, *report.first_rows[0]]) if name not in self.session.hidden_columns
        ]
        notes = [part for note in report.notes for part in paragraph(note, width, "$warning")]
        return notes + table_lines(report.first_rows[:height], columns, ["text"], width)
