"""The command line. Commands import the API when they run, so that `--help` starts at once."""

import os
import signal
import sys
from typing import Annotated

import typer

from zsdc_tui.cli import about, classes, groups, labelling, launch, models, review
from zsdc_tui.cli.output import say
from zsdc_tui.version import __version__

app = typer.Typer(
    help="Turn unlabelled text and a list of class names into a training set. With no command, starts the app.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for group in (launch, labelling, classes, review, models, groups, about):
    app.add_typer(group.commands)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    if version:
        print(f"zsdc {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        launch.run_app()


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files are removed then too
    try:
        app(prog_name="zsdc")
    except SystemExit as stop:
        if stop.code != 128 + signal.SIGINT:
            raise
        say("zsdc: Interrupted. What was finished is saved, and nothing is half-written.")
        sys.exit(1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        from zsdc_tui import ZsdcError

        if not isinstance(error, ZsdcError | OSError | MemoryError) or os.environ.get("ZSDC_DEBUG"):
            raise
        say(f"zsdc: {'There is not enough memory.' if isinstance(error, MemoryError) else error}")
        sys.exit(1)
