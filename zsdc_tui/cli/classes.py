"""The `classes` command."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from zsdc_tui.cli import options as opt
from zsdc_tui.cli.groups import show_groups
from zsdc_tui.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from zsdc_tui import Project

commands = typer.Typer()


class Action(StrEnum):
    LIST = "list"
    ADD = "add"
    EDIT = "edit"
    RENAME = "rename"
    MERGE = "merge"
    REMOVE = "remove"
    ADOPT = "adopt"
    SUGGEST = "suggest"
    UNDO = "undo"
    REDO = "redo"


@commands.command()
def classes(
    project: opt.ProjectFile,
    action: Annotated[Action | None, typer.Argument(metavar="ACTION", help="One of those above.")] = None,
    words: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="What it acts on.")] = None,
    file: opt.ClassesFile = None,
    names: opt.ClassNames = None,
    other: opt.Other = None,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="With add or edit.")] = None,
    keywords: Annotated[str | None, typer.Option(metavar="A,B", help="With add or edit.")] = None,
    as_json: opt.Json = False,
    plugin: opt.PluginFiles = None,
) -> None:
    """List or change the classes. Decisions follow every change.

    \b
    list                      the default
    add NAME...               also from --classes, -c and --other
    edit NAME                 with --description or --keywords
    rename OLD NEW
    merge NAME... INTO
    remove NAME...
    adopt GROUP[=NAME]...     make classes of groups that `discover` found
    suggest                   better names and keywords
    undo | redo               the latest change
    """
    action, words = action or (Action.ADD if file or names or other else Action.LIST), words or []
    with opt.session(project, plugin, create=action == Action.ADD) as work:
        listed = None if keywords is None else keywords.replace("、", ",").split(",")
        match action, words:
            case Action.LIST, []:
                pass
            case Action.SUGGEST, []:
                show_groups(work, work.groups.suggest(), "class")
                return
            case Action.ADD, _ if words or file or names or other:
                _add(work, file, [*words, *(names or [])], other, description, listed)
            case Action.EDIT, [name] if description is not None or listed is not None:
                work.classes.edit(name, description=description, keywords=listed)
            case Action.RENAME, [old, new]:
                work.classes.rename(old, new)
            case Action.MERGE, [*merged, into] if merged:
                work.classes.merge(*merged, into=into)
            case Action.REMOVE, [_, *_]:
                work.classes.remove(*words)
            case Action.ADOPT, [_, *_] if all(word.partition("=")[0].isdecimal() for word in words):
                work.groups.adopt({int(word.partition("=")[0]): word.partition("=")[2] or None for word in words})
            case Action.UNDO | Action.REDO, []:
                step = work.classes.undo() if action == Action.UNDO else work.classes.redo()
                say(f"{action.capitalize()}ne: {step.summary}" if step else f"There is nothing to {action}.")
            case _:
                raise opt.WrongUsage(f"That is not how `{action}` is used; `zsdc classes --help` shows it.")
        if as_json:
            show_json(work.classes)
        else:
            rows = [(c.name + " (other)" * c.other, c.description, ", ".join(c.keywords)) for c in work.classes]
            show_table(["class", "description", "keywords"], rows)


def _add(
    work: Project,
    file: opt.ClassesFile,
    names: list[str],
    other: str | None,
    description: str | None,
    keywords: list[str] | None,
) -> None:
    from dataclasses import replace

    if not file and not names and other in work.classes.names:
        work.classes.edit(other, other=True)
        return
    words = tuple(filter(None, map(str.strip, keywords or [])))
    given = opt.given_classes(file, names, other)
    work.classes.add(*(replace(info, description=description or info.description, keywords=words) for info in given))
