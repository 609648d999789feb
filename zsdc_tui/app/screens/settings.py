"""Settings: a plugin for each stage. The forms come from the plugins' own options."""

from functools import partial
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from zsdc_tui import list_plugins
from zsdc_tui.app.drawing import BAD, MUTED, paragraph
from zsdc_tui.app.screens.tab import Tab
from zsdc_tui.app.session import Session
from zsdc_tui.app.view import key
from zsdc_tui.app.widgets.canvas import Canvas
from zsdc_tui.app.widgets.form import Button, Field, Form, switch
from zsdc_tui.sdk import Option, OptionValue, Plugin


class SettingsScreen(Tab):
    TAB = "settings"
    NEEDS_ALL = False
    ABOUT = (
        "Each stage has a plugin, with that plugin's options beneath it. `a` tries the changes on the documents, and "
        "the project remembers them only if they work. Your decisions are never affected."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a,ctrl+s", "apply", "apply", "Try the changes, and keep them if they work", "a"),
        key("escape", "discard", "discard", "Discard the changes and go back", "esc"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = Form(self._fields, "Settings", moved=lambda: self._about.refresh())
        self._about = Canvas(self._about_lines, "About", id="about")
        self._listing = list_plugins()
        self._plugins: dict[str, Any] = {}
        self._options: dict[str, OptionValue] = {}

    def body(self) -> ComposeResult:
        yield self.form
        yield self._about

    def arrive(self) -> None:
        self.form.rebuild()

    def action_discard(self) -> None:
        self._plugins, self._options = {}, {}
        self.shell.action_go("review")

    def action_apply(self) -> None:
        def attempt() -> None:
            with self.project.trying(self._options, **self._plugins):
                if len(self.project.classes) > 1 and len(self.project.documents):
                    self.project.select("sample")

        def kept(_: None) -> None:
            self._plugins, self._options = {}, {}
            self.form.rebuild()
            self.session.learner.lessons += 1
            self.session.changed()
            self.say("The settings are kept.")

        self.job("Trying the settings", attempt, kept)

    def _fields(self) -> list[Field | Button]:
        configuration, plugins = self.project.configuration, self._listing.plugins
        values = configuration.options | self._options
        changes = len(self._plugins) + len(self._options)
        fields: list[Field | Button] = [
            Button("Apply", self.action_apply, f"{changes} not applied yet" if changes else "Nothing has changed")
        ]
        for kind, present in configuration.plugins.items():
            name, offered = self._plugins.get(kind, present), [plugin for plugin in plugins if plugin.kind == kind]
            notes = {p.name: self._listing.unavailable.get((kind, p.name)) or p.summary for p in offered}
            fields.append(Field(kind.title(), name, partial(self._plugins.__setitem__, kind), choices=notes))
            for plugin in offered:
                fields += [self._field(plugin, o, f"  {o.name}", values) for o in plugin.options if plugin.name == name]
        for plugin in plugins:
            if plugin.kind not in configuration.plugins:
                fields += [self._field(plugin, o, f"{plugin.name}.{o.name}", values) for o in plugin.options]
        return fields

    def _field(self, plugin: Plugin, option: Option, label: str, values: dict[str, OptionValue]) -> Field:
        name = f"{plugin.name}.{option.name}"
        value = values.get(name, option.default)

        def change(given: OptionValue) -> None:
            self._options[name] = option.default if given == "" else option.parse(given)

        if isinstance(value, bool):
            return switch(label, value, change, option.help)
        return Field(label, str(value), change, option.help, dict.fromkeys(option.choices, "") or None, "not set")

    def _about_lines(self, width: int, height: int) -> list[Content]:
        field = self.form.fields[self.form.cursor] if self.form.fields else None
        if isinstance(field, Field):
            return paragraph(field.note, width)
        broken = [f"{origin} failed to load: {reason}" for origin, reason in self._listing.broken.items()]
        about = "Changes are tried on the documents first, and kept only if they work."
        return paragraph(" ".join(broken), width, BAD) if broken else paragraph(about, width, MUTED)
