"""Results go to stdout; messages and progress go to stderr. Users' text is never markup or escapes."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from zsdc_tui.display import one_line, printable

if TYPE_CHECKING:
    from zsdc_tui import Progress


def say(*messages: object) -> None:
    for message in messages:
        print(printable(str(message)), file=sys.stderr)


def show(*lines: object) -> None:
    for line in lines:
        print(printable(str(line)))


def show_json(values: Iterable[object], *, indent: bool = False) -> None:
    """A line of JSON for each value."""
    import msgspec

    for encoded in map(msgspec.json.encode, values):
        sys.stdout.buffer.write((msgspec.json.format(encoded) if indent else encoded) + b"\n")
    sys.stdout.buffer.flush()


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, stderr: bool = False) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body = list(rows)
    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=len(headers) > 8)
    for column, header in enumerate(headers):
        numeric = all(isinstance(row[column], int | float | None) for row in body)
        table.add_column(
            Text(one_line(header)), justify="right" if numeric else "left", no_wrap=numeric, overflow="fold"
        )
    for row in body:
        table.add_row(*(Text(_cell(value)) for value in row))
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    Console(stderr=stderr, width=max(120, 12 * len(headers)) if piped else None).print(table)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
    return "" if value is None else one_line(str(value))


@contextmanager
def progress_bars() -> Iterator[None]:
    """On a terminal, shows a bar for each stage that is running."""
    if not sys.stderr.isatty():
        yield
        return
    from rich import progress as rich
    from rich.console import Console

    from zsdc_tui import watch

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TextColumn("{task.fields[count]}"),
        rich.TimeElapsedColumn(),
    )
    bars = rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    running: dict[str, rich.TaskID] = {}

    def listen(progress: Progress) -> None:
        if progress.stage not in running:
            running[progress.stage] = bars.add_task(one_line(progress.stage), total=progress.total, count="")
            bars.start()
        count = f"{progress.done:,} of {progress.total:,}" if progress.total else str(progress.done or "")
        bars.update(running[progress.stage], completed=progress.done, count=count)
        if progress.finished:
            bars.remove_task(running.pop(progress.stage))
            if not running:
                bars.stop()

    try:
        with watch(listen):
            yield
    finally:
        bars.stop()
