"""Discover: groups with names, to be made into classes."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content

from zsdc_tui import Group, Grouping
from zsdc_tui.app.background import Background
from zsdc_tui.app.dialogs.message import Confirm
from zsdc_tui.app.dialogs.picker import Choice, Picker
from zsdc_tui.app.dialogs.prompt import Prompt, whole_number
from zsdc_tui.app.drawing import GOOD, MUTED, counted, examples, labelled, line, notice, plain, sized_row, widest
from zsdc_tui.app.screens.data import DataScreen
from zsdc_tui.app.screens.tab import Tab
from zsdc_tui.app.search import Search
from zsdc_tui.app.session import Session
from zsdc_tui.app.themes import HUES
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.rows import Rows

_Found = tuple[Grouping | None, dict[int, str]]  # with the texts of the examples


class DiscoverScreen(Tab):
    TAB = "discover"
    NEEDS_ALL = False
    ABOUT = (
        "Finds groups of similar documents and offers a name for each. A group that becomes a class seeds the "
        "proposals with its members, which do not count as decisions. Groups given one name make one class."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("d", "discover", "discover", "Find groups"),
        key("space", "mark", "mark", "Mark a group to become a class"),
        key("a", "adopt", "make classes", "Make classes of the marked groups, or of all"),
        key("e,enter", "rename", "rename", "Give the group another name", "e"),
        key("s", "split", "split", "Split the group"),
        key("n", "number", "how many", "Find a given number of groups"),
        key("b", "browse", "browse", "Browse its documents"),
        key("w", "within", "within", "Find groups within one class, or among what fits none"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows = Rows(self._row, "Groups", empty=self._empty_lines, moved=self._moved, id="list")
        self.detail = Canvas(self._detail_lines, "Group")
        self.grouping: Grouping | None = None
        self.groups: list[Group] = []
        self._texts: dict[int, str] = {}
        self._marked: set[int] = set()
        self._renamed: dict[int, str] = {}
        self._longest = 1
        self._loading = Background(self)

    def body(self) -> ComposeResult:
        yield Horizontal(self.rows, self.detail)

    def start(self) -> None:
        self.detail.display = False
        self._loading.run(lambda: self._with_texts(self.project.groups.latest()), self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "within":
            return len(self.session.names) > 1
        return action not in ("mark", "adopt", "rename", "split", "browse") or bool(self.groups)

    def action_discover(self, count: int | None = None) -> None:
        self._group(lambda: self.project.groups.discover(count))

    def action_number(self) -> None:
        self.open(
            Prompt("How many groups?", "Leave it empty to let zsdc choose.", whole_number, "", self.action_discover)
        )

    def action_within(self) -> None:
        def discover(name: str) -> None:
            self._group(self.caught_up(lambda: self.project.groups.discover(within=name)))

        choices = [Choice(name, name, style=self.session.hue(name)) for name in self.session.names]
        misfits = [Choice("other", "other", "what seems to fit no class", "bold")]
        self.open(Picker("Find groups within", misfits * ("other" not in self.session.names) + choices, discover))

    def action_split(self) -> None:
        number = self.rows.cursor + 1
        self._group(lambda: self.project.groups.split(number, 2), only=number)

    def action_mark(self) -> None:
        self._marked ^= {self.rows.cursor + 1}
        self.rows.action_move(1)

    def action_rename(self) -> None:
        group = self.groups[self.rows.cursor]

        def rename(name: str) -> None:
            self._renamed[group.number] = name
            self._marked.add(group.number)
            self.rows.show(len(self.groups))

        offered = ", ".join(name.text for name in group.names[:5])
        self.open(Prompt("The group's name", f"Offered: {offered}", rename, self._called(group)))

    def action_adopt(self) -> None:
        chosen = {g.number: self._called(g) for g in self.groups if g.number in self._marked or not self._marked}

        def adopt() -> None:
            names = self.project.groups.adopt(chosen)
            self._marked.clear()
            self.session.changed()
            self.shell.action_go("classes")
            self.say(f"Made {counted(len(names), 'class', 'classes')}. Press R to review, or u to undo.")

        self.open(Confirm(f"Make classes of {counted(len(chosen), 'group')}?", ", ".join(chosen.values()), adopt))

    def action_browse(self) -> None:
        assert self.grouping
        group = self.groups[self.rows.cursor]
        members = self.grouping.members(group.number)
        self.shell.go(DataScreen).find(Search(among=members, among_name=f"group {self._called(group)}"))

    def _group(self, work: Callable[[], Grouping], only: int | None = None) -> None:
        """Marks and names go with the groups that changed: all of them, or `only` one."""

        def done(found: _Found) -> None:
            self._marked = self._marked - {only} if only else set()
            self._renamed = {number: name for number, name in self._renamed.items() if only and number != only}
            self._show(found)
            if only:
                self.say(f"Split off: {self.groups[-1].name}, now last in the list.")
            else:
                self.rows.move_to(0)

        self.job("Discovery", lambda: self._with_texts(work()), done)

    def _with_texts(self, grouping: Grouping | None) -> _Found:
        keys = [key for group in grouping.groups for key in group.examples] if grouping else []
        return grouping, {key: self.project.documents.text(key)[:1000] for key in keys}

    def _show(self, found: _Found) -> None:
        self.grouping, self._texts = found
        self.groups = self.grouping.groups if self.grouping else []
        self.detail.display = bool(self.groups)
        self.rows.show(len(self.groups))
        self.refresh_bindings()

    def _called(self, group: Group) -> str:
        return self._renamed.get(group.number) or group.name

    def _moved(self) -> None:
        marked = f" · {len(self._marked)} marked" * bool(self._marked)
        self.rows.border_title = counted(len(self.groups), "group") + marked if self.groups else "Groups"
        self._longest = widest([self._called(group) for group in self.groups], 60)
        if self.groups:
            group = self.groups[self.rows.cursor]
            self.detail.border_title = plain(self._called(group), f"bold {_hue(group)}")
        self.detail.refresh()

    def _row(self, index: int, width: int) -> Content:
        group, largest = self.groups[index], max(group.size for group in self.groups)
        mark = line(("✓ ", f"bold {GOOD}") if group.number in self._marked else ("○ ", MUTED))
        return mark + sized_row(self._called(group), self._longest, group.size, largest, width - 2, _hue(group))

    def _detail_lines(self, width: int, height: int) -> list[Content]:
        if not self.groups:
            return []
        group = self.groups[self.rows.cursor]
        lines = [
            *labelled("Documents", f"{group.size:,}", width),
            *labelled("Names", ", ".join(name.text for name in group.names[:6]), width),
            *labelled("Keywords", ", ".join(group.keywords[:12]), width, "$accent"),
        ]
        texts = [self._texts[key] for key in group.examples]
        return lines + examples("Typical documents", texts, width, height - len(lines))

    def _empty_lines(self, width: int, height: int) -> list[Content]:
        ways = "`d` finds groups and offers names for them", "`n` finds a given number of groups"
        return notice("What is in these documents?", *ways, width=width, height=height)


def _hue(group: Group) -> str:
    return f"$hue-{(group.number - 1) % HUES}"
