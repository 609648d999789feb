"""Writes reference.md from the commands, the plugins and the API: python docs/make_reference.py"""

import inspect
import re
from itertools import groupby
from pathlib import Path

import typer.main

import zsdc_tui
from zsdc_tui.cli import app

PAGE = Path(__file__).with_name("reference.md")
FACETS = ("documents", "classes", "review", "audit", "quality", "groups", "files")


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def commands():
    yield "## Commands"
    yield (
        "`zsdc` alone starts the app. Results go to stdout or `-o`, and messages to stderr. The exit status is 0 when "
        "done, 1 after a failure, and 2 for wrong usage. `zsdc --install-completion` sets up the shell."
    )
    options = {}
    for name, command in typer.main.get_command(app).commands.items():
        arguments = [
            (p.metavar or p.name.upper()) + "..." * (p.nargs < 0)
            for p in command.params
            if p.param_type_name == "argument"
        ]
        flags = {
            " ".join([", ".join(p.opts), p.metavar or ""]).strip(): p.help
            for p in command.params
            if p.param_type_name == "option"
        }
        options |= {(flag, help): [*options.get((flag, help), []), name] for flag, help in flags.items()}
        summary, _, more = inspect.cleandoc(command.help).partition("\n\n\b\n")
        yield f"### `{' '.join(['zsdc', name, *arguments])}`"
        yield summary + (f"\n\n```text\n{more}\n```" if more else "")
    yield "### Options"
    rows = sorted(options.items(), key=lambda item: item[0][0].lstrip("-"))
    yield table(
        ["Option", "Meaning", "Commands"], [(f"`{flag}`", help, ", ".join(names)) for (flag, help), names in rows]
    )


def plugins():
    yield "## Plugins"
    yield "The first of a kind is its default. Set an option with `--set PLUGIN.OPTION=VALUE`; a project remembers it."
    built_in = [p for p in zsdc_tui.list_plugins().plugins if str(p.factory).startswith("zsdc_plugins.")]
    for kind, group in groupby(built_in, lambda plugin: plugin.kind):
        yield f"### {kind.capitalize()}s"
        rows = []
        for plugin in group:
            rows.append((f"`{plugin.name}`", "", plugin.summary))
            for option in plugin.options:
                choices = f" ({', '.join(option.choices)})" if option.choices else ""
                default = f"`{option.default}`" if option.default != "" else ""
                rows.append((f"`{plugin.name}.{option.name}`", default, option.help + choices))
        yield table(["Name", "Default", "Meaning"], rows)


def members(prefix, owner):
    for name, member in vars(owner).items():
        if not name.startswith("_"):
            yield entry(
                f"{prefix}.{name}", getattr(member, "fget", None) or getattr(owner, name), isinstance(member, property)
            )


def entry(name, function, is_property=False):
    signature = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    call = "" if is_property else signature.replace(parameters=bare, return_annotation=signature.empty)
    return f"`{name}{call}`", re.sub(r"\s+", " ", inspect.getdoc(function) or "")


def python():
    yield "## Python"
    yield "All are imported from `zsdc_tui`, and carry types. [The Python API](api.md) shows them in use."
    with zsdc_tui.Project.temporary() as project:
        owners = {"Project": zsdc_tui.Project, **{f"project.{name}": type(getattr(project, name)) for name in FACETS}}
    for prefix, owner in (owners | {"Model": zsdc_tui.Model}).items():
        yield f"### `{prefix}`"
        yield table(["Member", "Meaning"], members(prefix.rpartition(".")[2], owner))
    exported = {name: getattr(zsdc_tui, name) for name in zsdc_tui.__all__}
    yield "### Functions"
    yield table(["Function", "Meaning"], [entry(name, it) for name, it in exported.items() if inspect.isfunction(it)])
    yield "### Values"
    fields = {name: list(getattr(it, "__annotations__", ())) for name, it in exported.items() if inspect.isclass(it)}
    yield table(["Type", "Fields"], [(f"`{name}`", ", ".join(names)) for name, names in fields.items() if names])


def page():
    return (
        "\n\n".join(["# Reference", "<!-- Written by make_reference.py. -->", *commands(), *plugins(), *python()])
        + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
