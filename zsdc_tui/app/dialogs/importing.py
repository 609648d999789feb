"""Shows how a file will be read, lets that be changed, and imports it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui import ImportReport, Project, ReadOptions, TextColumnError, list_plugins, preview_file
from zsdc_tui.app.background import Background, explain
from zsdc_tui.app.dialogs.dialog import Dialog
from zsdc_tui.app.dialogs.job import Job
from zsdc_tui.app.dialogs.message import Report
from zsdc_tui.app.drawing import counted, notice
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.form import Button, Field, Form
from zsdc_tui.app.widgets.table import table_lines
from zsdc_tui.workflow.importing import Preview

_ROLES = {"corpus": "The documents to label", "source documents": "Outside text, to select pseudo-labels from"}


class ImportDialog(Dialog):
    """`project` is called only once the user has agreed, so that looking at a file makes nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [key("i,ctrl+s", "import", "import")]

    def __init__(
        self,
        file: Path,
        project: Callable[[], Project],
        then: Callable[[Project], object],
        session: Session | None = None,
    ) -> None:
        super().__init__(f"Import {file.name}")
        self._file, self._project, self._then = file, project, then
        self._learner = session.learner if session else None
        self._settings = session.project.configuration.options if session else {}
        self._reading, self._label, self._role = ReadOptions(), "", "corpus"
        self._columns: tuple[str, ...] = ()
        self._failure = ""
        self.preview: Preview | None = None
        self._form, self._table = Form(self._fields), Canvas(self._lines, "First rows")
        self._looking = Background(self)

    def body(self) -> ComposeResult:
        yield self._form
        yield self._table

    def start(self) -> None:
        self._read()

    def action_import(self) -> None:
        file, reading, label = self._file, self._reading, self._label or None
        corpus, sources = ([file], []) if self._role == "corpus" else ([], [file])

        def work() -> tuple[Project, ImportReport]:
            project = self._project()
            return project, project.import_files(*corpus, sources=sources, reading=reading, label=label)[0]

        if not self._failure:
            self._looking.cancel()
            self.open(Job("The import", work, lambda done: self.finish(lambda: self._done(*done)), self._learner))

    def _done(self, project: Project, report: ImportReport) -> None:
        self._then(project)
        if report.skipped or report.notes:
            self.open(Report("Imported", str(report)))
        else:
            self.say(f"Imported {counted(report.imported, 'document')}.", 3)

    def _read(self, **changes: Any) -> None:
        self._reading = reading = replace(self._reading, **changes)
        self._form.rebuild()
        self._looking.run(
            lambda: preview_file(self._file, reading, 40, settings=self._settings), self._seen, self._failed
        )

    def _seen(self, preview: Preview) -> None:
        self.preview, self._columns, self._failure = preview, preview.columns, ""
        self._form.rebuild()
        self._table.refresh()

    def _failed(self, error: Exception) -> None:
        self.preview, self._failure = None, explain(error)
        if isinstance(error, TextColumnError):
            self._columns, self._failure = error.columns, error.cause
        self._form.rebuild()
        self._form.move_to(1 if isinstance(error, TextColumnError) else self._form.cursor)
        self._table.refresh()

    def _fields(self) -> list[Field | Button]:
        preview, reading = self.preview, self._reading
        text = reading.text or (preview.text_columns if preview else ())
        first, second, *_ = (*text, "", "")
        columns = dict.fromkeys(self._columns, "")
        others = dict.fromkeys(["", *(name for name in columns if name != first)], "")
        readers = {plugin.name: plugin.summary for plugin in list_plugins().plugins if plugin.kind == "reader"}

        def read_text(*names: str) -> None:
            self._read(text=tuple(dict.fromkeys(filter(None, names))))

        return [
            Button("Import", self.action_import, "Not until the file can be read" * bool(self._failure)),
            Field("Text column", first, lambda name: read_text(name, second), "", columns, "choose"),
            Field("  joined with", second, lambda name: read_text(first, name), "Such as a subject's body", others),
            Field("Label column", self._label, self._set_label, "Its labels count as your decisions", others),
            Field(
                "Encoding",
                reading.encoding or (preview and preview.encoding) or "",
                lambda name: self._read(encoding=name or None),
                "Such as utf-8, cp932, euc-jp or cp1252",
                unset="automatic",
            ),
            Field(
                "Format",
                reading.format or (preview.format if preview else ""),
                lambda name: self._read(format=name or None, text=()),
                choices={"": "By the file's extension", **readers},
                unset="automatic",
            ),
            Field("Use as", self._role, self._set_role, choices=_ROLES),
        ]

    def _set_label(self, column: str) -> None:
        self._label = column

    def _set_role(self, role: str) -> None:
        self._role = role

    def _lines(self, width: int, height: int) -> list[Content]:
        if self.preview:
            return table_lines(self.preview.rows[:height], self.preview.columns, self.preview.text_columns, width)
        if self._failure:
            mend = "Change a setting above, or press `esc`."
            return notice("The file cannot be read this way.", mend, detail=self._failure, width=width, height=height)
        return notice("Reading…", width=width, height=height)
