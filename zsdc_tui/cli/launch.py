"""Commands that start the app."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from zsdc_tui.cli import options as opt

commands = typer.Typer()


@commands.command()
def demo(sample: Annotated[str, typer.Argument(help="support (English) or news_ja (Japanese).")] = "support") -> None:
    """Start the app on bundled data, at the first proposal."""
    run_app(sample=sample)


@commands.command("open")
def open_app(
    path: Annotated[Path, typer.Argument(metavar="PROJECT|FILE", help="A project, or a file to import.")],
    plugin: opt.PluginFiles = None,
) -> None:
    """Start the app on a project or a file."""
    opt.load_plugins(plugin)
    run_app(path)


def run_app(path: Path | None = None, sample: str | None = None) -> None:
    from zsdc_tui import InputError, Project

    project = Project.sample(sample, auto_select=False) if sample else None
    if path and path.suffix.lower() == ".zsdc":
        project, path = Project.open(path, auto_select=False), None
    if path and not path.exists():
        raise InputError(f"{path} does not exist.")
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise InputError("The app needs a terminal.", "`zsdc --help` lists the commands for scripts.")

    from zsdc_tui.app import run

    run(project, path)
