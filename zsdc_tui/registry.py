"""Finds, configures and loads plugins. One that is broken breaks only itself."""

import importlib.util
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from sys import modules
from typing import Any

import pluggy

from zsdc_tui.sdk import KINDS, Context, Kind, OptionValue, Plugin, PluginError, ZsdcError, specs
from zsdc_tui.sdk.protocols import PROTOCOLS


@dataclass(frozen=True)
class Broken:
    """An entry point that could not be loaded."""

    origin: str
    reason: str


class Registry:
    """The plugins of installed packages, and of files added while developing."""

    def __init__(self) -> None:
        self._manager = pluggy.PluginManager("zsdc")
        self._manager.add_hookspecs(specs)
        self._plugins: dict[tuple[Kind, str], Plugin] = {}
        self._files: set[Path] = set()
        self.broken: list[Broken] = []
        # Built-ins go first, so that nothing installed can take over a default's name.
        for point in sorted(entry_points(group="zsdc"), key=lambda p: (not p.value.startswith("zsdc_plugins."), p)):
            try:
                self._add(point.value, point.load)
            except PluginError as error:
                self.broken.append(Broken(point.value, error.cause))

    def add_file(self, path: Path | str) -> None:
        """Loads the plugins of a Python file."""
        file = Path(path).resolve()
        if file not in self._files:
            self._add(str(path), partial(_run_file, file))
            self._files.add(file)

    def plugins(self, kind: Kind | None = None) -> list[Plugin]:
        found = [plugin for plugin in self._plugins.values() if kind in (None, plugin.kind)]
        return sorted(found, key=lambda plugin: KINDS.index(plugin.kind))

    def find(self, kind: Kind, name: str) -> Plugin:
        if (kind, name) not in self._plugins:
            known = ", ".join(plugin.name for plugin in self.plugins(kind))
            broken = " `zsdc plugins` says why some failed to load." if self.broken else ""
            raise PluginError(f"There is no {kind} named {name!r}.", f"Choose from: {known}.{broken}")
        return self._plugins[kind, name]

    def missing(self, plugin: Plugin) -> str:
        """Why the plugin cannot run here, or "" if it can."""
        absent = [module for module in plugin.requires if importlib.util.find_spec(module) is None]
        remedy = f": {plugin.install}" if plugin.install else ""
        return f"needs {', '.join(absent)}{remedy}" if absent else ""

    def parse_option(self, key: str, given: OptionValue) -> OptionValue:
        """The typed value for "PLUGIN.OPTION". A path becomes absolute, so that it holds in any folder."""
        name, _, option_name = key.rpartition(".")
        named = [plugin for plugin in self._plugins.values() if plugin.name == name]
        if not named:
            raise PluginError(f"{key!r} names no plugin.", "Write PLUGIN.OPTION; `zsdc plugins` lists both.")
        options = {option.name: option for plugin in named for option in plugin.options}
        if option_name not in options:
            raise PluginError(f"{name} has no option {option_name!r}.", f"It has: {', '.join(options) or 'none'}.")
        value = options[option_name].parse(given)
        if options[option_name].path and value and (path := Path(str(value)).expanduser()).exists():
            return str(path.resolve())
        return value

    def options(self, plugin: Plugin, settings: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
        """All of a plugin's options, from settings keyed "PLUGIN.OPTION" or else by default."""
        return {o.name: settings.get(f"{plugin.name}.{o.name}", o.default) for o in plugin.options}

    def create(self, kind: Kind, name: str, context: Context, settings: Mapping[str, OptionValue]) -> Any:
        plugin = self.find(kind, name)
        if reason := self.missing(plugin):
            raise PluginError(f"The {kind} {name} {reason}")
        with blame(kind, name):
            instance = plugin.create(context, **self.options(plugin, settings))
        if not isinstance(instance, PROTOCOLS[kind]):
            raise PluginError(f"The {kind} {name} lacks a method of zsdc_tui.sdk.{PROTOCOLS[kind].__name__}.")
        return instance

    def _add(self, origin: str, load: Callable[[], object]) -> None:
        try:
            earlier = self._manager.get_plugins()
            self._manager.register(load(), origin)
            offered = [p for found in self._manager.subset_hook_caller("zsdc_plugins", earlier)() for p in found]
            if not offered:
                raise ValueError("no function zsdc_plugins, marked with @hookimpl, returns a Plugin")
            for plugin in offered:
                if not isinstance(plugin, Plugin) or plugin.kind not in KINDS:
                    raise TypeError(f"{plugin!r} is not a Plugin of a known kind")
                if (plugin.kind, plugin.name) in self._plugins:
                    raise ValueError(f"there is already a {plugin.kind} named {plugin.name}")
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(origin):
                self._manager.unregister(name=origin)
            raise PluginError(f"Plugin {origin} failed to load: {type(error).__name__}: {error}") from error
        self._plugins |= {(plugin.kind, plugin.name): plugin for plugin in offered}


@cache
def registry() -> Registry:
    """This process's plugins, found on first use."""
    return Registry()


@contextmanager
def blame(kind: Kind, name: str) -> Iterator[None]:
    """Turns whatever a plugin raises into an error that names it."""
    try:
        yield
    except (ZsdcError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        raise PluginError(f"The {kind} {name} failed: {type(error).__name__}: {error}") from error


def _run_file(file: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"zsdc_plugin_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise ValueError("it is not a .py file")
    modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
