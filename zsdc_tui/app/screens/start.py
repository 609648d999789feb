"""Start: recent projects, the samples, and a way to any file."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content

from zsdc_tui import Project, __version__
from zsdc_tui.app.dialogs.file_picker import FilePicker
from zsdc_tui.app.dialogs.importing import ImportDialog
from zsdc_tui.app.drawing import BLANK, MUTED, cell, line, widest
from zsdc_tui.app.screens.tab import HELP, Page
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.bars import KeyBar
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.rows import Rows
from zsdc_tui.workflow.samples import SAMPLES

_LOGO = (
    ("     ", "     ", "    █", "     "),
    ("▀▀▀█▀", "▄▀▀▀▀", "▄▀▀▀█", "▄▀▀▀▀"),
    (" ▄▀  ", " ▀▀▀▄", "█   █", "█    "),
    ("▀▀▀▀▀", "▀▀▀▀ ", " ▀▀▀▀", " ▀▀▀▀"),
)


@dataclass(frozen=True)
class _Entry:
    name: str
    note: str
    open: Callable[[], object]
    style: str = ""


class StartScreen(Page):
    ABOUT = (
        "Open a CSV, Excel, JSON, Parquet or text file, or a folder of texts. zsdc keeps your work in NAME.zsdc "
        "beside it, and never changes the file. No text leaves this machine."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose", "open", "Open what is under the cursor", "enter"),
        key("o,ctrl+o", "pick", "find a file", "Find a file or a project", "o"),
        key("q", "app.quit", "quit"),
        HELP,
    ]

    def __init__(self, file: Path | None = None) -> None:
        super().__init__()
        self._file = file
        self._entries: list[_Entry] = []
        self._rows = Rows(self._line, "Start")

    def compose(self) -> ComposeResult:
        yield Vertical(Canvas(_banner, id="banner"), self._rows, id="column")
        yield KeyBar()

    def start(self) -> None:
        recent = [path for path in map(Path, self.shell.preferences.recent) if path.is_file()]
        self._entries = [
            _Entry("Open a file…", "Your own texts, or a project", self.action_pick, "bold"),
            *(_Entry(path.stem, str(path.parent), partial(self.open_path, path), "$accent") for path in recent),
            *(_Entry(f"Try {sample.name}", sample.summary, partial(self._try, sample.name)) for sample in SAMPLES),
        ]
        self._rows.clicks_to_choose = 1
        self._rows.styles.height = len(self._entries) + 4
        self._rows.show(len(self._entries), 1 if recent else 0)
        if file := self._file:
            self.app.call_later(self.perform, lambda: self.open_path(file))

    def action_choose(self) -> None:
        self._entries[self._rows.cursor].open()

    def action_pick(self) -> None:
        self.open(FilePicker("Open", self.open_path))

    def open_path(self, path: Path) -> None:
        """A project, or else a data file, whose project lies beside it."""
        if path.suffix.lower() == ".zsdc":
            self.shell.enter(Project.open(path, auto_select=False))
            return
        path = path.absolute() if path.name not in ("", "..") else path.resolve()
        beside = path.parent / f"{path.name if path.is_dir() else Path(path.name.removesuffix('.gz')).stem}.zsdc"
        project = Project.open(beside, auto_select=False) if beside.exists() else None
        if project and len(project.documents):
            self.shell.enter(project)
            self.say(f"Reopened {beside.name}. To add a file's new rows, press D and then i.", 6)
        else:
            self.open(
                ImportDialog(path, lambda: Project.open(beside, create=True, auto_select=False), self.shell.enter)
            )

    def _try(self, name: str) -> None:
        self.shell.enter(Project.sample(name, auto_select=False))

    def _line(self, index: int, width: int) -> Content:
        entry, names = self._entries[index], widest([entry.name for entry in self._entries], 24)
        return line(cell(entry.name, names + 3, entry.style), cell(entry.note, width - names - 3, MUTED))


def _banner(width: int, height: int) -> list[Content]:
    hues = ("$primary", "$accent", "$secondary", "$hue-5")
    logo = [line(" ").join(line(pair) for pair in zip(row, hues, strict=True)) for row in _LOGO]
    said = line("From unlabelled text to a training set you can trust.  ", (__version__, MUTED))
    return [part.pad_left((width - part.cell_length) // 2) for part in (*logo, BLANK, said)]
