"""Classes: the list, and what each one holds."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content

from zsdc_tui import ClassInfo, Group, read_classes
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.class_editor import ClassEditor
from zsdc_tui.app.dialogs.file_picker import FilePicker
from zsdc_tui.app.dialogs.picker import Choice, Picker
from zsdc_tui.app.drawing import (
    BLANK,
    MUTED,
    WARN,
    cell,
    counted,
    examples,
    folded,
    hint,
    labelled,
    line,
    notice,
    paragraph,
    plain,
    sized_row,
)
from zsdc_tui.app.feed import Queue
from zsdc_tui.app.screens.data import DataScreen
from zsdc_tui.app.screens.review import ReviewScreen
from zsdc_tui.app.screens.tab import UNDO_KEYS, Tab
from zsdc_tui.app.search import Search
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.rows import Rows
from zsdc_tui.workflow.classes import parse_class
from zsdc_tui.workflow.status import TOO_CLOSE


@dataclass(frozen=True)
class _Portrait:
    name: str
    keywords: list[str]
    typical: list[str]


class ClassesScreen(Tab):
    TAB = "classes"
    ABOUT = (
        "The proposals start from these names, so plain words work best, and a description helps most. Every change "
        "updates the proposals, keeps your decisions, and can be undone. ! marks a class that is starving."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "add", "add", "Add classes"),
        key("e,enter", "edit", "edit", "Rename, describe, or give keywords", "e"),
        key("f", "from_file", "from file", "Add classes from a file, a name on each line"),
        key("m", "merge", "merge", "Merge into another class"),
        key("x,delete", "remove", "remove", "Remove; its decisions come back with it", "x"),
        *UNDO_KEYS,
        key("w", "keyword", "keyword", "Take a suggested keyword"),
        key("r", "review", "review", "Review this class's proposals"),
        key("b", "browse", "browse", "Browse its documents"),
        key("n", "suggest_name", "names", "Suggest names from what it holds"),
        key("o", "other", "other", "Make it the class for what fits no other, or stop that"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Rows(self._row, "Classes", empty=self._empty_lines, moved=self._moved, id="list")
        self.detail = Canvas(self._detail_lines, "Class")
        self._portrait: _Portrait | None = None
        self._looking = Background(self)

    @property
    def chosen(self) -> ClassInfo:
        return self.session.classes[min(self.rows.cursor, len(self.session.classes) - 1)]

    def body(self) -> ComposeResult:
        yield Horizontal(self.rows, self.detail)

    def reload(self) -> None:
        count = len(self.session.names)
        self.rows.border_title = counted(count, "class", "classes")
        self.rows.border_subtitle = hint("`R` to review") if count > 1 else None
        self.detail.display = count > 0
        self.rows.show(count)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        on_one = ("edit", "merge", "remove", "keyword", "review", "browse", "suggest_name", "other")
        return action not in on_one or bool(self.session.names)

    def action_add(self) -> None:
        def add(info: ClassInfo) -> None:
            typed = info if info.description else parse_class(info.name)
            self.project.classes.add(replace(typed, keywords=info.keywords))
            self._changed()

        self.open(ClassEditor(None, add))

    def action_from_file(self) -> None:
        def add(file: Path) -> None:
            new = [info for info in read_classes(file) if info.name not in self.session.positions]
            self.project.classes.add(*new)
            self._changed(f"Added {counted(len(new), 'class', 'classes')}.")

        self.open(FilePicker("A file of class names", add, folders=False))

    def action_edit(self) -> None:
        was = self.chosen

        def save(info: ClassInfo) -> None:
            self.project.classes.edit(
                was.name, new_name=info.name, description=info.description, keywords=info.keywords
            )
            self._changed()

        self.open(ClassEditor(was, save))

    def action_merge(self) -> None:
        name = self.chosen.name

        def merge(into: str) -> None:
            self.project.classes.merge(name, into=into)
            self._changed(f"Merged {name} into {into}. Press u to undo.")

        others = [Choice(c.name, c.name, c.description, self.session.hue(c.name)) for c in self.session.classes]
        self.open(Picker(f"Merge {name} into", [choice for choice in others if choice.value != name], merge))

    def action_remove(self) -> None:
        self.project.classes.remove(name := self.chosen.name)
        self._changed(f"Removed {name}. Press u to undo.")

    def action_other(self) -> None:
        self.project.classes.edit(self.chosen.name, other=not self.chosen.other)
        self._changed()

    def action_keyword(self) -> None:
        info = self.chosen

        def take(word: str) -> None:
            self.project.classes.edit(info.name, keywords=[*info.keywords, word])
            self._changed()

        self.open(Picker(f"A keyword for {info.name}", [Choice(word, word) for word in self._suggested()], take))

    def action_suggest_name(self) -> None:
        name = self.chosen.name

        def rename(new_name: str) -> None:
            self.project.classes.rename(name, new_name)
            self._changed()

        def offer(groups: dict[str, Group]) -> None:
            names = groups[name].names if name in groups else []
            self.open(Picker(f"Rename {name} to", [Choice(new.text, new.text) for new in names], rename))

        self.job("Naming", self.caught_up(self.project.groups.suggest), offer)

    def action_review(self) -> None:
        self.shell.go(ReviewScreen).begin(Queue(label=self.chosen.name))

    def action_browse(self) -> None:
        self.shell.go(DataScreen).find(Search(label=self.chosen.name, order="surest"))

    def action_undo(self) -> None:
        self.took_step(self.project.classes.undo(), "undo")
        self.reload()

    def action_redo(self) -> None:
        self.took_step(self.project.classes.redo(), "redo")
        self.reload()

    def _changed(self, message: str = "") -> None:
        self.session.changed()
        self.reload()
        if message:
            self.say(message)

    def _moved(self) -> None:
        self.detail.refresh()
        if not self.session.names:
            return
        name, documents = self.chosen.name, self.project.documents
        self.detail.border_title = plain(name, f"bold {self.session.hue(name)}")

        def look() -> _Portrait:
            typical = [documents.text(key)[:1000] for key in documents.typical(name, 8)]
            return _Portrait(name, documents.keywords(name, 14), typical)

        def seen(portrait: _Portrait) -> None:
            self._portrait = portrait
            self.detail.refresh()

        if self.session.status and self.session.status.has_proposals:
            self._looking.run(look, seen, lambda error: None)  # the class may be gone by the time it is looked at

    def _suggested(self) -> list[str]:
        portrait, info = self._portrait, self.chosen
        return (
            [w for w in portrait.keywords if w not in info.keywords] if portrait and portrait.name == info.name else []
        )

    def _row(self, index: int, width: int) -> Content:
        session = self.session
        if index >= len(session.names):
            return BLANK
        name, found = session.names[index], session.by_class.get(session.names[index])
        mark = line(("! ", f"bold {WARN}") if found and found.starving else ("● ", session.hue(name)))
        largest = max((status.documents for status in session.by_class.values()), default=0)
        size = found.documents if found else 0
        return mark + sized_row(name, session.name_width, size, largest, width - 2, session.hue(name))

    def _detail_lines(self, width: int, height: int) -> list[Content]:
        if not self.session.names:
            return []
        info, portrait = self.chosen, self._portrait
        found = self.session.by_class.get(info.name)
        lines = paragraph(info.description, width)[:4] if info.description else [hint("No description. `e` adds one.")]
        lines += [hint("It takes what fits no other class.", "$accent")] * info.other + [BLANK]
        if len(self.session.names) < 2:
            return [*lines, *folded(hint("Proposals need a second class. `a` adds it."), width)]
        if found and found.starving:
            remedy = "Starving: few documents are surely of this class. `e` describes it better, `x` removes it."
            lines += [*folded(hint(remedy, WARN), width), BLANK]
        if found and found.nearest_name and (found.nearest_cosine or 0) > TOO_CLOSE and not found.decided:
            lines += [*paragraph(f"Its name is very close to {found.nearest_name}.", width, WARN), BLANK]
        if found:
            counts = f"{found.documents:,}: {found.decided:,} decided, {found.selected:,} selected"
            lines += labelled("Documents", counts, width)
            lines += labelled("Rival", found.rival or "", width, self.session.hue(found.rival))
        lines += labelled("Keywords", ", ".join(info.keywords), width)
        if not portrait or portrait.name != info.name:
            return [*lines, BLANK, cell("Its documents are on their way…", width, MUTED)]
        lines += labelled("Suggested", ", ".join(self._suggested()[:10]), width, "$accent")
        return lines + examples("Typical documents", portrait.typical, width, height - len(lines))

    def _empty_lines(self, width: int, height: int) -> list[Content]:
        ways = "`a` types their names", "`f` reads them from a file", "`G` discovers groups, if you have no list yet"
        return notice("What classes should the documents go into?", *ways, width=width, height=height)
