"""The App: it opens projects, moves between screens, and passes keys on in the order typed."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, TypeVar
from unicodedata import normalize

from textual import events
from textual.actions import ActionParseResult
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.keys import _character_to_key
from textual.screen import Screen
from textual.widgets import Input

from zsdc_tui import Project
from zsdc_tui.app.dialogs.help import Help, explained_keys
from zsdc_tui.app.preferences import Preferences, is_sample
from zsdc_tui.app.screens.tab import Page, Tab
from zsdc_tui.app.session import Session
from zsdc_tui.app.themes import DARK, LIGHT
from zsdc_tui.app.view import View, guarded, key

SomeTab = TypeVar("SomeTab", bound=Tab)
_VOWELS = str.maketrans("あいうえお・「」", "aiueo/[]")  # what those keys give while a Japanese IME is on


class ZsdcApp(App[None]):
    TITLE = "zsdc"
    CSS_PATH = "styles.tcss"
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+p", "command_palette", tooltip="Find any command by name"),
        key("ctrl+t", "theme", tooltip="Switch between dark and light"),
        key("ctrl+q,ctrl+c", "quit", tooltip="Quit; everything is already saved", display="^q"),
    ]

    def __init__(self, project: Project | None = None, file: Path | None = None) -> None:
        super().__init__()
        self.session: Session | None = None
        self.preferences = Preferences.load()
        self._first = project, file
        self._tabs: dict[str, Tab] = {}
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (DARK if self.preferences.dark else LIGHT).name

    def on_mount(self) -> None:
        project, file = self._first
        if project:
            self.enter(project)
        else:
            self.show(_screen_class("start")(file))

    def on_unmount(self) -> None:
        if self.session:
            self.session.close()

    def enter(self, project: Project) -> None:
        """Opens a project on the tab where its work stands."""
        if project.path and not is_sample(project.path):
            self.preferences.opened(project.path)
        self.session = Session(self, project, self._reload)
        self.action_go("data" if not len(project.documents) else "classes" if len(project.classes) < 2 else "review")

    def show(self, page: Page) -> None:
        while len(self.screen_stack) > 2:
            self.pop_screen()
        if len(self.screen_stack) == 1:
            self.push_screen(page)
        else:
            self.switch_screen(page)

    def go(self, kind: type[SomeTab]) -> SomeTab:
        """Shows a tab, which keeps its state while the project is open."""
        assert self.session
        if kind.__name__ not in self._tabs:
            self._tabs[kind.__name__] = kind(self.session)
            self.install_screen(self._tabs[kind.__name__], kind.__name__)
        tab = self._tabs[kind.__name__]
        assert isinstance(tab, kind)
        self.show(tab)
        tab.arrive()
        self.session.look_again(tab.NEEDS_ALL)
        return tab

    def action_go(self, name: str) -> None:
        self.go(_screen_class(name))

    def action_home(self) -> None:
        if self.session:
            self.session.close()
        self.show(_screen_class("start")())
        self.call_next(self._discard, list(self._tabs.values()))
        for tab in self._tabs.values():
            self.uninstall_screen(tab)
        self.session, self._tabs = None, {}

    def action_help(self) -> None:
        if isinstance(self.screen, View):
            self.push_screen(Help(self.screen))

    def action_theme(self) -> None:
        self.preferences.dark = not self.current_theme.dark
        self.theme = (DARK if self.preferences.dark else LIGHT).name
        self.preferences.save()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or isinstance(self.screen, Page)

    def get_key_display(self, binding: Binding) -> str:
        return binding.key_display or super().get_key_display(binding)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for node, binding in explained_keys(screen):
            if not binding.action.startswith(("command_palette", "turn")):
                title = f"{binding.tooltip}  ({self.get_key_display(binding)})"
                yield SystemCommand(title, "", partial(self.run_action, binding.action, node))

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with guarded(self):
            return await super().run_action(action, default_namespace, namespaces)
        return True

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            return await super().on_event(event)
        if isinstance(self.screen, View) and not self.screen.ready.is_set():
            await _briefly(self.screen.ready)
        field = self.focused if isinstance(self.focused, Input) else None
        if not field and event.character and not event.character.isascii():
            narrow = normalize("NFKC", event.character).translate(_VOWELS)
            event = events.Key(_character_to_key(narrow), narrow) if len(narrow) == 1 else event
        await super().on_event(event)
        if field and event.is_printable and field.call_later((typed := asyncio.Event()).set):
            await _briefly(typed)  # or a quick enter would overtake the letters before it
        return None

    def _reload(self) -> None:
        if self.screen_stack and isinstance(self.screen, Tab) and self.screen.ready.is_set():
            self.screen.follow()

    async def _discard(self, tabs: list[Tab]) -> None:
        for tab in tabs:
            await tab.remove()


def _screen_class(name: str) -> Any:
    """Screens are imported on use, to open sooner."""
    return resolve_name(f"zsdc_tui.app.screens.{name}:{name.title()}Screen")


async def _briefly(event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), 2)
