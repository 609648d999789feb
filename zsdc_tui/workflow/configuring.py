"""Choosing plugins and their options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zsdc_tui.registry import registry
from zsdc_tui.sdk import InputError, Kind, OptionValue, Plugin, PluginError
from zsdc_tui.store.settings import Settings
from zsdc_tui.workflow.toolkit import DEFAULTS, Toolkit


@dataclass(frozen=True)
class Configuration:
    """A project's settings as they take effect."""

    plugins: dict[Kind, str]
    options: dict[str, OptionValue]  # those that were set, by "PLUGIN.OPTION"
    seed: int
    language: str | None  # None until the first proposals or groups


@dataclass(frozen=True)
class PluginListing:
    plugins: list[Plugin]
    unavailable: dict[tuple[Kind, str], str]  # why a plugin cannot run here, and how to install it
    broken: dict[str, str]  # why an entry point failed to load


def list_plugins() -> PluginListing:
    """Every plugin that is installed or was added by `load_plugin`."""
    found = registry()
    missing = {(plugin.kind, plugin.name): why for plugin in found.plugins() if (why := found.missing(plugin))}
    return PluginListing(found.plugins(), missing, {broken.origin: broken.reason for broken in found.broken})


def load_plugin(path: Path | str) -> None:
    """Adds the plugins of a Python file to this process. A project never remembers the path."""
    registry().add_file(path)


def configuration(toolkit: Toolkit) -> Configuration:
    settings = toolkit.workspace.settings()
    plugins = {kind: toolkit.name(kind) for kind in DEFAULTS}
    return Configuration(plugins, settings.options, settings.seed, settings.language or None)


def checked_changes(
    settings: Settings,
    plugins: Mapping[str, str | None],
    options: Mapping[str, OptionValue] | None,
    seed: int | None,
    language: str | None,
) -> dict[str, Any]:
    """The fields of `Settings` that these choices change. None leaves a thing as it is."""
    changes: dict[str, Any] = {}
    if chosen := {kind: name for kind, name in plugins.items() if name}:
        for kind, name in chosen.items():
            if kind not in DEFAULTS:
                raise PluginError(f"A project has no setting {kind!r}.", f"It has: {', '.join(DEFAULTS)}.")
            if reason := registry().missing(registry().find(kind, name)):
                raise PluginError(f"The {kind} {name} {reason}")
        changes["plugins"] = settings.plugins | chosen
    if options:
        changes["options"] = settings.options | {key: registry().parse_option(key, v) for key, v in options.items()}
    if seed is not None:
        if not 0 <= seed < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
        changes["seed"] = seed
    if language:
        if not re.fullmatch("[a-z]{2,3}", language):
            raise InputError(f"{language!r} is not a language code.", "Give one such as en, ja or de.")
        changes |= {"language": language, "multilingual": language != "en"}
    return changes
