"""How a plugin describes itself, before any of its code is loaded."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal, get_args

import pluggy

from zsdc_tui.sdk.errors import PluginError

Kind = Literal[
    "reader", "tokenizer", "embedder", "selector", "sampler", "classifier", "clusterer", "labeler", "exporter"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
OptionValue = str | int | float | bool

hookimpl = pluggy.HookimplMarker("zsdc")
_SWITCH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    """A setting, typed by its default. `path` marks a string that may name a local file or folder."""

    name: str
    default: OptionValue
    help: str
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    path: bool = False

    def parse(self, given: OptionValue) -> OptionValue:
        """The value as this option's type, from that type or from text as typed."""
        kind, text = type(self.default), str(given)
        try:
            value = _SWITCH[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
            raise PluginError(f"Option {self.name} takes {wanted}, not {text!r}.") from None
        if self.choices and value not in self.choices:
            raise PluginError(f"Option {self.name} cannot be {text!r}.", f"Choose from: {', '.join(self.choices)}.")
        if self.minimum is not None and not float(value) >= self.minimum:
            raise PluginError(f"Option {self.name} must be at least {self.minimum:g}, not {text}.")
        if self.maximum is not None and not float(value) <= self.maximum:
            raise PluginError(f"Option {self.name} must be at most {self.maximum:g}, not {text}.")
        return value


@dataclass(frozen=True)
class Plugin:
    """A plugin's description.

    `factory` is called as `factory(context, **options)`. Give it as "module:name" to put off the import.
    `extensions` (".csv") tie a reader or exporter to files; a reader of folders lists "/".
    A plugin whose `requires` cannot all be imported stays listed, with its `install` command.
    """

    kind: Kind
    name: str
    summary: str
    factory: Callable[..., object] | str
    options: tuple[Option, ...] = ()
    extensions: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    install: str = ""

    def create(self, context: object, **options: OptionValue) -> Any:
        """An instance, with defaults for the options not given."""
        factory = resolve_name(self.factory) if isinstance(self.factory, str) else self.factory
        return factory(context, **{option.name: option.default for option in self.options} | options)


@pluggy.HookspecMarker("zsdc")
def zsdc_plugins() -> Iterable[Plugin]:
    """The one hook: returns descriptions of plugins, and imports nothing heavy."""
    raise NotImplementedError
